using System.Diagnostics;
using System.Net;
using System.Net.Sockets;
using System.Text;

namespace Zonekeeper.Tests;

internal sealed class RetryTests : Scenario
{
    private static readonly ZonePoint Inside = new(2, 2);

    public async Task AQueryOutlastsTransientFailures()
    {
        await PutPond();
        Network.Next(Network.LoseReply, Network.Overloaded(), Network.Answer(502, "<html>Bad Gateway</html>"));
        Check.Same([true], await Client.ContainsAsync("pond", [Inside]));
        Network.Next(Enumerable.Repeat(Network.Overloaded(), 4).ToArray());
        var error = await Check.Fails(ErrorCodes.Overloaded, () => Client.ContainsAsync("pond", Inside));
        Check.Equal((4, true, false), (Network.Requests.Count, error.IsTransient, error.MayHaveWritten));
    }

    public async Task RetryAfterIsHonoured()
    {
        await PutPond();
        Network.Next(Network.Overloaded(retryAfter: "1"));
        var clock = Stopwatch.StartNew();
        Check.True(await Client.ContainsAsync("pond", Inside));
        Check.True(clock.Elapsed.TotalSeconds > 0.95);
        Network.Next(Network.Overloaded(retryAfter: "3600"));
        Check.Equal(TimeSpan.FromHours(1), (await Check.Fails(ErrorCodes.Overloaded, () => Client.ContainsAsync("pond", Inside))).RetryAfter);
    }

    public async Task RepeatableWritesSurviveALostReply()
    {
        var before = (await PutPond()).Revision;
        Network.Next(Network.LoseReply);
        Check.Equal(before + 1, (await Client.PutZoneAsync("pond", Box(0, 0, 1, 1))).Revision);
        Network.Next(Network.LoseReply);
        await Client.DeleteZoneAsync("pond");
        Check.Equal(2, Network.Requests.Count);
        Check.Equal(0, (await Client.ListZonesAsync()).Count);
    }

    public async Task OtherWritesAreSentOnce()
    {
        var revision = (await PutPond()).Revision;
        Func<Task>[] writes =
        [
            () => Client.CreateZoneAsync(Box(0, 0, 1, 1)),
            () => Client.PatchZoneAsync("pond", new ZoneDefinition { Name = "Pond" }, ifRevision: revision),
            () => Client.DeleteTaggedAsync("water"),
        ];
        foreach (var write in writes)
        {
            Network.Next(Network.LoseReply);
            Check.True((await Check.Fails(ErrorCodes.Unreachable, write)).MayHaveWritten);
            Check.Equal(1, Network.Requests.Count);
        }
        Check.Equal(1.0, (await Client.ListZonesAsync()).Single().Area);
    }

    public async Task ThePlatformDoesNotResendAWriteEither()
    {
        var listener = new TcpListener(IPAddress.Loopback, 0);
        listener.Start();
        using var socket = listener.Server;
        var heard = 0;
        _ = Task.Run(async () =>
        {
            while (true)
            {
                using var connection = await listener.AcceptTcpClientAsync();
                var reader = new StreamReader(connection.GetStream(), Encoding.ASCII);
                while (await reader.ReadLineAsync() is { Length: > 0 }) { }
                heard++;
            }
        });
        using var client = Connect(_ => { }, $"http://{listener.LocalEndpoint}");
        await Check.Fails(ErrorCodes.Unreachable, () => client.DeleteZoneAsync("pond", ifRevision: 1));
        Check.Equal(1, heard);
    }

    public async Task CancellingIsNotATimeout()
    {
        foreach (var fault in new[] { Network.Silence, Network.Overloaded(retryAfter: "9") })
        {
            Network.Next(fault);
            using var cancellation = new CancellationTokenSource(TimeSpan.FromMilliseconds(20));
            await Check.Throws<OperationCanceledException>(() => Client.ListWorldsAsync(cancellation.Token));
            Check.Equal(1, Network.Requests.Count);
        }
        Network.Next(Network.Silence);
        using var hasty = Connect(options => (options.Timeout, options.MaxRetries) = (TimeSpan.FromMilliseconds(20), 0));
        await Check.Fails(ErrorCodes.Unreachable, () => hasty.ListWorldsAsync());
    }

    public async Task AStrangeReplyIsATypedError()
    {
        foreach (var body in new[] { "", "<html>", "{}", "[]", """{"inside":7}""", """{"inside":true""", """{"inside":"\""", new string('[', 100_000) })
        {
            Network.Next(Network.Answer(200, body));
            await Check.Fails(ErrorCodes.InvalidReply, () => Client.ContainsAsync("pond", Inside));
        }
        Network.Next(Network.Answer(200, """ { "new" : [{"a":null}, -1e-3], "inside" : true } """));
        Check.True(await Client.ContainsAsync("pond", Inside));
    }

    public async Task QueriesAskForTheLastWrite()
    {
        var revision = (await PutPond()).Revision;
        Network.Next();
        await Client.InWorld("elsewhere").ListZonesAsync();
        Check.Equal(FormattableString.Invariant($"{revision}"), Network.Requests.Single().Headers.GetValues("Zonekeeper-Min-Revision").Single());

        using var follower = Connect(_ => { });
        follower.RequireRevision(revision + 1);
        var waiting = follower.GetZoneAsync("pond");
        await Client.PutZoneAsync("pond", Box(0, 0, 1, 1));
        Check.Equal(1, (await waiting).Area);
    }

    public async Task AWipedServerIsNotWaitedForForEver()
    {
        using var reader = Connect(options => options.MaxRetries = 0);
        reader.RequireRevision(1_000_000);
        await Check.Fails(ErrorCodes.NotReady, () => reader.ListZonesAsync());
        Check.Equal(0, (await reader.ListZonesAsync()).Count);

        Client.RequireRevision(1_000_000);
        Check.Equal((await PutPond()).Revision, Client.Revision);
    }
}
