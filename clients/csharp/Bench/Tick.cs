using System.Diagnostics;
using System.Globalization;

namespace Zonekeeper.Bench;

/// <summary>Times a game's tick through the client, packed and in JSON, for benches/src/suites/clients.rs.</summary>
internal static class Tick
{
    /// <summary>Its arguments are URL KEY SIDE_OF_THE_FIELD POINTS TICKS. It writes seconds as JSON.</summary>
    public static async Task RunAsync(string[] args)
    {
        var side = double.Parse(args[2], CultureInfo.InvariantCulture);
        var (count, ticks) = (int.Parse(args[3], CultureInfo.InvariantCulture), int.Parse(args[4], CultureInfo.InvariantCulture));
        using var client = new ZonekeeperClient(args[0], new ZonekeeperOptions { Key = args[1] });
        var random = new Random(1);
        var options = new TransitionOptions { ExitMargin = 0.5 };

        var inputs = new List<(ZonePoint[] Points, Move[] Moves)>();
        while (inputs.Count < ticks)
        {
            var points = Enumerable.Range(0, count).Select(_ => new ZonePoint(side * random.NextDouble(), side * random.NextDouble())).ToArray();
            var located = await client.LocateAsync(points);
            ZonePoint Near(ZonePoint point) => new(point.X + (4 * random.NextDouble()) - 2, point.Y + (4 * random.NextDouble()) - 2);
            inputs.Add((points, points.Zip(located, (from, result) => new Move { From = from, To = Near(from), Zones = result.Zones }).ToArray()));
        }

        // A batch whose points differ in their axes travels as JSON. The zones have no heights, so giving one changes no answer.
        ZonePoint WithHeight(ZonePoint point) => new(point.X, point.Y, 0);
        var mixedInputs = inputs.Select(input => (Points: input.Points.ToArray(), Moves: input.Moves.ToArray())).ToList();
        foreach (var (points, moves) in mixedInputs)
        {
            points[0] = WithHeight(points[0]);
            moves[0] = new Move { From = moves[0].From, To = WithHeight(moves[0].To), Zones = moves[0].Zones };
        }

        var locate = await Compare(input => client.LocateAsync(input.Points), result => [result.Zones]);
        var transitions = await Compare(
            input => client.TransitionsAsync(input.Moves, options),
            result => [result.Zones, result.Entered, result.Left, result.Crossed]);
        Console.WriteLine($$"""{"locate":{{locate}},"transitions":{{transitions}}}""");

        // Each form has all its ticks in a row, so that it pays for collecting its own garbage.
        async Task<string> Compare<T>(Func<(ZonePoint[] Points, Move[] Moves), Task<T[]>> ask, Func<T, IReadOnlyList<string>[]> lists)
        {
            string Describe(T[] results) => string.Join("|", results.SelectMany(lists).Select(zones => string.Join(",", zones)));
            async Task<double> Median(List<(ZonePoint[], Move[])> form)
            {
                var times = new List<double>();
                foreach (var input in form)
                {
                    var clock = Stopwatch.StartNew();
                    await ask(input);
                    times.Add(clock.Elapsed.TotalSeconds);
                }
                return times.OrderBy(time => time).ElementAt(ticks / 2);
            }
            if (Describe(await ask(inputs[0])) != Describe(await ask(mixedInputs[0]))) throw new InvalidOperationException("the two forms disagree");
            return FormattableString.Invariant($"{{\"packed\":{await Median(inputs)},\"json\":{await Median(mixedInputs)}}}");
        }
    }
}
