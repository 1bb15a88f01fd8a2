using System.Diagnostics;
using System.Globalization;
using System.Runtime.InteropServices;

namespace Zonekeeper.Bench;

/// <summary>Times one case of benches/src/suites/interfaces.rs, through the client or else in process, by its fastest call.</summary>
internal sealed class Interfaces(string folder, string name, string route, string zone, int count)
{
    private const double SecondsEach = 0.03;
    private const double Margin = 0.25;
    private const int Room = 200_000;

    private readonly double[] numbers = MemoryMarshal.Cast<byte, double>(File.ReadAllBytes(Path.Combine(folder, name + ".points")).AsSpan()).ToArray();

    private readonly SampleOptions sampling = name switch
    {
        "spaced sample" => new() { Seed = "a", Margin = Margin, MinDistance = 2 },
        "weighted sample" => new() { Seed = "a", Weights = [SampleWeight.Tag("swamp", 5)] },
        _ => new() { Seed = "a" },
    };

    private readonly MoveOptions moving = name switch
    {
        "path with a margin" => new() { Margin = Margin },
        "path with links" => new() { Links = true },
        "path with costs" => new() { Costs = [PathCost.Tag("swamp", 5)] },
        _ => new(),
    };

    private readonly WanderOptions wandering = new() { Seed = "a", Radius = 50 };

    /// <summary>Its arguments are FOLDER [URL KEY]. It writes, as JSON, each case's seconds and what it counted.</summary>
    public static async Task RunAsync(string[] args)
    {
        using var local = args.Length == 1 ? LocalZones.FromExport(File.ReadAllBytes(Path.Combine(args[0], "level.json"))) : null;
        using var client = local?.Client ?? new ZonekeeperClient(args[1], new ZonekeeperOptions { Key = args[2] });
        var measured = new List<string>();
        foreach (var fields in File.ReadLines(Path.Combine(args[0], "cases.tsv")).Select(line => line.Split('\t')))
        {
            // Only a server keeps a feed of changes.
            if (local != null && fields[1] == "changes") continue;
            var one = new Interfaces(args[0], fields[0], fields[1], fields[2], int.Parse(fields[3], CultureInfo.InvariantCulture));
            var onTheSpot = local == null ? null : one.FrameCall(local);
            var call = onTheSpot == null ? one.ClientCall(client) : () => new ValueTask<long?>(onTheSpot());
            var counted = (await call())?.ToString(CultureInfo.InvariantCulture) ?? "null";
            measured.Add(FormattableString.Invariant($"\"{fields[0]}\":[{await MedianSecondsAsync(call)},{counted}]"));
        }
        Console.WriteLine($"{{{string.Join(",", measured)}}}");
    }

    private static async Task<double> MedianSecondsAsync(Func<ValueTask<long?>> call)
    {
        var times = new List<double>();
        for (var total = 0.0; times.Count < 3 || total < SecondsEach; total += times[^1])
        {
            var start = Stopwatch.GetTimestamp();
            await call();
            times.Add((double)(Stopwatch.GetTimestamp() - start) / Stopwatch.Frequency);
        }
        return times.OrderBy(time => time).ElementAt(times.Count / 2);
    }

    private static int CountIf<T>(T[] items, Func<T, bool> test)
    {
        var found = 0;
        foreach (var item in items) found += test(item) ? 1 : 0;
        return found;
    }

    private ZonePoint[] Points() => Enumerable.Range(0, numbers.Length / 2).Select(at => new ZonePoint(numbers[2 * at], numbers[(2 * at) + 1])).ToArray();

    private T[] Steps<T>(Func<ZonePoint, ZonePoint, T> step)
    {
        var ends = Points();
        return Enumerable.Range(0, ends.Length / 2).Select(at => step(ends[2 * at], ends[(2 * at) + 1])).ToArray();
    }

    /// <summary>The call that makes no garbage, if the route has one.</summary>
    private Func<int>? FrameCall(LocalZones zones)
    {
        var (points, trips, found) = (Points(), Steps((from, to) => new Trip(from, to)), new ZonePoint[Room]);
        var (inside, starts, ids) = (new bool[count], new int[count + 1], new string[Room]);
        var (nearest, rays, paths) = (new LocalNearest[count], new LocalRay[count], new LocalPath[count]);
        int Contains()
        {
            zones.ContainsEach(zone, points, inside);
            return CountIf(inside, it => it);
        }
        int Nearest()
        {
            zones.NearestEach(zone, points, nearest);
            return CountIf(nearest, it => it.Inside);
        }
        int Raycast()
        {
            zones.RaycastEach(zone, trips, rays);
            return CountIf(rays, it => it.Hit);
        }
        return route switch
        {
            "contains" => Contains,
            "sample" => () => zones.Sample(zone, found.AsSpan(0, count), sampling),
            "locate" => () => zones.LocateEach(points, starts, ids),
            "nearest" => Nearest,
            "raycast" => Raycast,
            "path" => () => zones.PathEach(zone, trips, paths, found, moving),
            "wander" => () => zones.WanderEach(zone, points, paths, found, wandering),
            _ => null,
        };
    }

    private Func<ValueTask<long?>> ClientCall(ZonekeeperClient zones)
    {
        var (points, trips, moves) = (Points(), Steps((from, to) => (from, to)), Steps((from, to) => new Move { From = from, To = to }));
        var (body, rocks) = (File.ReadAllBytes(Path.Combine(folder, name + ".body")), new NearbyOptions { Tags = ["rock"] });
        var shift = new ZoneTransform { Position = new ZonePoint(0.25, 0) };
        var patches = Enumerable.Range(0, count).Select(at => new ZoneDefinition { Id = $"zone-{at}", Transform = shift });
        static Func<ValueTask<long?>> Call<T>(Func<Task<T>> ask, Func<T, long?> counter) => async () => counter(await ask());
        return route switch
        {
            "contains" => Call(() => zones.ContainsPackedAsync(zone, numbers), all => CountIf(all, it => it)),
            "sample" => Call(() => zones.SampleDoublesAsync(zone, count, 2, sampling), sample => sample.Coordinates.Length / 2),
            "locate" => Call(() => zones.LocateAsync(points), all => all.Sum(it => it.Zones.Count)),
            "transitions" => Call(() => zones.TransitionsAsync(moves), all => all.Sum(it => it.Entered.Count)),
            "overlap" => Call(() => zones.OverlapAsync(points.Select(it => OverlapShape.Circle(it, 10))), all => all.Sum(it => it.Zones.Count)),
            "nearby" => Call(() => zones.NearbyAsync(points, rocks), all => all.Sum(it => it.Zones.Count)),
            "nearest" => Call(() => zones.NearestEachAsync(zone, points), all => CountIf(all, it => it.Inside)),
            "raycast" => Call(() => zones.RaycastEachAsync(zone, trips), all => CountIf(all, it => it.Hit)),
            "path" => Call(() => zones.PathEachAsync(zone, trips, moving), all => all.Sum(it => it.Points.Count)),
            "wander" => Call(() => zones.WanderEachAsync(zone, points, wandering), all => all.Sum(it => it.Points.Count)),
            "batch" => Call(() => zones.Batch(all => Task.WhenAll(points.Select(it => all.ContainsAsync(zone, it)).ToArray())), all => CountIf(all, it => it)),
            "mesh" => Call(() => zones.GetMeshAsync(zone), mesh => mesh.Triangles.Count),
            "zones" => Call(() => zones.ListZonesAsync("rock"), all => all.Count),
            "export" => Call(() => zones.ExportAsync(), _ => null),
            "changes" => Call(() => zones.GetChangesAsync(), changes => changes.Put.Count),
            "import" => Call(() => zones.ImportAsync(body), imported => imported.Zones.Count),
            "worlds" => Call(() => zones.InWorld("match").CopyFromAsync("default"), copy => copy.ZoneCount),
            "put" => Call(() => zones.PutZoneAsync(zone, new ZoneDefinition { Shape = ZoneShape.Polygon(points) }), put => put.TriangleCount),
            "patch" => Call(() => zones.PatchZonesAsync(patches), _ => null),
            _ => throw new ArgumentException($"There is no route {route}."),
        };
    }
}
