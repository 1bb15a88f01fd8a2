using System.Diagnostics;
using System.Globalization;

namespace Zonekeeper.Bench;

/// <summary>Times the tick of benches/src/suites/territories.rs as one batch, and as separate requests that are all sent at once.</summary>
internal static class Batch
{
    private const int Turns = 31;

    /// <summary>Its arguments are URL KEY MARGIN LEASH QUESTION... It writes seconds as JSON.</summary>
    public static async Task RunAsync(string[] args)
    {
        using var client = new ZonekeeperClient(args[0], new ZonekeeperOptions { Key = args[1] });
        var moving = new WanderOptions { Within = ["walkable"], Margin = Number(args[2]), MaxLength = Number(args[3]), Seed = "b" };
        var spawning = new SampleOptions { Within = moving.Within, Margin = moving.Margin, Seed = "b" };
        var questions = args.Skip(4).Select(text => Question(text.Split(','), moving, spawning)).ToArray();
        Task<ZonePoint[]> AskAll(ZonekeeperClient zones) => Task.WhenAll(questions.Select(ask => ask(zones)).ToArray());

        var (together, apart) = (new List<double>(), new List<double>());
        for (var turn = 0; turn < Turns; turn++)
        {
            var clock = Stopwatch.StartNew();
            var gathered = await client.Batch(AskAll);
            together.Add(clock.Elapsed.TotalSeconds);
            clock.Restart();
            var separate = await AskAll(client);
            apart.Add(clock.Elapsed.TotalSeconds);
            if (!gathered.SequenceEqual(separate)) throw new InvalidOperationException("the two forms disagree");
        }
        static double Median(List<double> times) => times.OrderBy(time => time).ElementAt(Turns / 2);
        Console.WriteLine(FormattableString.Invariant($"{{\"together\":{Median(together)},\"apart\":{Median(apart)}}}"));
    }

    private static double Number(string text) => double.Parse(text, CultureInfo.InvariantCulture);

    /// <summary>From its kind, world, zone and two points. It gives the last point of the answer.</summary>
    private static Func<ZonekeeperClient, Task<ZonePoint>> Question(string[] parts, WanderOptions moving, SampleOptions spawning)
    {
        var (world, zone) = (parts[1], parts[2]);
        var (from, to) = (new ZonePoint(Number(parts[3]), Number(parts[4])), new ZonePoint(Number(parts[5]), Number(parts[6])));
        return parts[0] switch
        {
            "Roam" => async zones => (await zones.InWorld(world).WanderAsync(zone, from, moving)).Points[^1],
            "Look" => async zones => (await zones.InWorld(world).RaycastAsync(zone, from, to, moving)).Point,
            "Chase" => async zones => (await zones.InWorld(world).PathAsync(zone, from, to, moving)).Points[^1],
            _ => async zones => (await zones.InWorld(world).SampleAsync(zone, 1, spawning)).Points[0],
        };
    }
}
