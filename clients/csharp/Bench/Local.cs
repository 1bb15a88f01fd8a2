using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Zonekeeper.Bench;

/// <summary>Times <see cref="LocalZones"/> and plain C#, for benches/src/suites/in_process.rs, which fills the folder.</summary>
internal sealed class Local(string folder)
{
    private const int TickPoints = 5000;

    /// <summary>
    /// Does the work that each line of its input names, so that the caller can have contenders take turns. It answers with the
    /// seconds, the bytes of garbage, and a number that sums up the results.
    /// </summary>
    public void Serve()
    {
        using var zones = LocalZones.FromExport(File.ReadAllBytes(Path.Combine(folder, "zones.json")), "shapes");
        var works = new Dictionary<string, Func<double>>();
        var clock = new Stopwatch();
        while (Console.ReadLine() is string line)
        {
            if (!works.TryGetValue(line, out var work)) works[line] = work = Prepare(zones, line.Split(' '));
            var before = GC.GetAllocatedBytesForCurrentThread();
            clock.Restart();
            var sum = work();
            var (seconds, garbage) = ((double)clock.ElapsedTicks / Stopwatch.Frequency, GC.GetAllocatedBytesForCurrentThread() - before);
            Console.WriteLine(FormattableString.Invariant($"{seconds:G17} {garbage} {sum:G17}"));
        }
    }

    /// <summary>The crossing-number test, on a ring whose coordinates are laid end to end.</summary>
    private static bool RingHolds(double[] ring, double x, double y)
    {
        var inside = false;
        for (int at = 0, before = ring.Length - 2; at < ring.Length; before = at, at += 2)
        {
            double y0 = ring[at + 1], y1 = ring[before + 1];
            if ((y0 > y) != (y1 > y) && x < ((ring[before] - ring[at]) * (y - y0) / (y1 - y0)) + ring[at]) inside = !inside;
        }
        return inside;
    }

    private Func<double> Prepare(LocalZones zones, string[] words) => words[0] switch
    {
        "contains" => Contains(zones, words[1]),
        "crossing" => Crossing(words[1]),
        "sample" => Sample(zones, words[1]),
        "rejection" => Rejection(words[1]),
        "tick" => Tick(zones.InWorld("tick")),
        "raycasts" => Raycasts(zones, words[1]),
        "paths" => Paths(zones, words[1]),
        _ => throw new ArgumentException($"There is no work {words[0]}."),
    };

    private Func<double> Contains(LocalZones zones, string zone)
    {
        var numbers = Numbers(zone + ".points");
        return () =>
        {
            var inside = 0;
            for (var at = 0; at < numbers.Length; at += 2) inside += zones.Contains(zone, new ZonePoint(numbers[at], numbers[at + 1])) ? 1 : 0;
            return inside;
        };
    }

    private Func<double> Crossing(string zone)
    {
        var (ring, numbers) = (Numbers(zone + ".ring"), Numbers(zone + ".points"));
        return () =>
        {
            var inside = 0;
            for (var at = 0; at < numbers.Length; at += 2) inside += RingHolds(ring, numbers[at], numbers[at + 1]) ? 1 : 0;
            return inside;
        };
    }

    /// <summary>It draws as many points as the zone has to test, and gives their mean x.</summary>
    private Func<double> Sample(LocalZones zones, string zone)
    {
        var count = Points(zone + ".points").Length;
        return () =>
        {
            var sum = 0.0;
            for (var drawn = 0; drawn < count; drawn++) sum += zones.Sample(zone).X;
            return sum / count;
        };
    }

    private Func<double> Rejection(string zone)
    {
        var (ring, corners, count, random) = (Numbers(zone + ".ring"), Points(zone + ".ring"), Points(zone + ".points").Length, new Random());
        var (left, bottom) = (corners.Min(point => point.X), corners.Min(point => point.Y));
        var (width, height) = (corners.Max(point => point.X) - left, corners.Max(point => point.Y) - bottom);
        return () =>
        {
            var sum = 0.0;
            for (var drawn = 0; drawn < count;)
            {
                double x = left + (width * random.NextDouble()), y = bottom + (height * random.NextDouble());
                if (!RingHolds(ring, x, y)) continue;
                sum += x;
                drawn++;
            }
            return sum / count;
        };
    }

    private Func<double> Tick(LocalZones zones)
    {
        var (points, starts, ids) = (Points("ticks"), new int[TickPoints + 1], new string[4 * TickPoints]);
        return () =>
        {
            var found = 0;
            for (var first = 0; first < points.Length; first += TickPoints) found += zones.LocateEach(points.AsSpan(first, TickPoints), starts, ids);
            return found;
        };
    }

    private Func<double> Raycasts(LocalZones zones, string zone)
    {
        var steps = Trips(zone);
        var results = new LocalRay[steps.Length];
        return () =>
        {
            zones.RaycastEach(zone, steps, results);
            var sum = 0.0;
            for (var at = 0; at < results.Length; at++) sum += results[at].Fraction;
            return sum;
        };
    }

    private Func<double> Paths(LocalZones zones, string zone)
    {
        var (trips, options) = (Trips(zone), new MoveOptions { Margin = 0.5 });
        var (results, corners) = (new LocalPath[trips.Length], new ZonePoint[1000 * trips.Length]);
        return () => zones.PathEach(zone, trips, results, corners, options);
    }

    private double[] Numbers(string file) => MemoryMarshal.Cast<byte, double>(File.ReadAllBytes(Path.Combine(folder, file)).AsSpan()).ToArray();

    private ZonePoint[] Points(string file)
    {
        var numbers = Numbers(file);
        return Enumerable.Range(0, numbers.Length / 2).Select(at => new ZonePoint(numbers[2 * at], numbers[(2 * at) + 1])).ToArray();
    }

    private Trip[] Trips(string zone)
    {
        var ends = Points(zone + ".ends");
        return Enumerable.Range(0, ends.Length / 2).Select(at => new Trip(ends[2 * at], ends[(2 * at) + 1])).ToArray();
    }
}
