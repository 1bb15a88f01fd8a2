// Times a game's tick through the client, packed and in JSON, for benches/src/suites/clients.rs. It writes seconds as JSON.
// Usage: Bench URL KEY SIDE_OF_THE_FIELD POINTS TICKS
using System.Diagnostics;
using System.Globalization;
using System.Net;
using Zonekeeper;

var side = double.Parse(args[2], CultureInfo.InvariantCulture);
var (count, ticks) = (int.Parse(args[3], CultureInfo.InvariantCulture), int.Parse(args[4], CultureInfo.InvariantCulture));
using var packed = new ZonekeeperClient(args[0], new ZonekeeperOptions { Key = args[1] });
using var noPackedForm = new NoPackedForm();
using var json = new ZonekeeperClient(args[0], new ZonekeeperOptions { Key = args[1], Handler = noPackedForm });
var random = new Random(1);
var options = new TransitionOptions { ExitMargin = 0.5 };

var inputs = new List<(ZonePoint[] Points, Move[] Moves)>();
while (inputs.Count < ticks)
{
    var points = Enumerable.Range(0, count).Select(_ => new ZonePoint(side * random.NextDouble(), side * random.NextDouble())).ToArray();
    var located = await packed.LocateAsync(points);
    ZonePoint Near(ZonePoint point) => new(point.X + (4 * random.NextDouble()) - 2, point.Y + (4 * random.NextDouble()) - 2);
    inputs.Add((points, points.Zip(located, (from, result) => new Move { From = from, To = Near(from), Zones = result.Zones }).ToArray()));
}

var locate = await Compare((client, tick) => client.LocateAsync(inputs[tick].Points), result => [result.Zones]);
var transitions = await Compare(
    (client, tick) => client.TransitionsAsync(inputs[tick].Moves, options),
    result => [result.Zones, result.Entered, result.Left, result.Crossed]);
Console.WriteLine($$"""{"locate":{{locate}},"transitions":{{transitions}}}""");

// Each form has all its ticks in a row, so that it pays for collecting its own garbage.
async Task<string> Compare<T>(Func<ZonekeeperClient, int, Task<T[]>> ask, Func<T, IReadOnlyList<string>[]> lists)
{
    async Task<string> Describe(ZonekeeperClient client) =>
        string.Join("|", (await ask(client, 0)).SelectMany(lists).Select(zones => string.Join(",", zones)));
    async Task<double> Median(ZonekeeperClient client)
    {
        var times = new List<double>();
        for (var tick = 0; tick < ticks; tick++)
        {
            var clock = Stopwatch.StartNew();
            await ask(client, tick);
            times.Add(clock.Elapsed.TotalSeconds);
        }
        return times.OrderBy(time => time).ElementAt(ticks / 2);
    }
    if (await Describe(packed) != await Describe(json)) throw new InvalidOperationException("the two forms disagree");
    return FormattableString.Invariant($"{{\"packed\":{await Median(packed)},\"json\":{await Median(json)}}}");
}

/// <summary>Refuses a packed request as the first release does, so that the client turns to JSON.</summary>
internal sealed class NoPackedForm() : DelegatingHandler(new HttpClientHandler())
{
    protected override Task<HttpResponseMessage> SendAsync(HttpRequestMessage request, CancellationToken cancellationToken)
    {
        if (!request.RequestUri!.Query.Contains("format=binary")) return base.SendAsync(request, cancellationToken);
        var problem = new StringContent("""{"code":"invalid_request","detail":"unknown parameter","field":"format"}""");
        return Task.FromResult(new HttpResponseMessage(HttpStatusCode.BadRequest) { Content = problem });
    }
}
