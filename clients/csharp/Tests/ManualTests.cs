// The manual's blocks of C#, word for word but for the server's address. tests/service/manual.rs holds the two equal.
namespace Zonekeeper.Tests;

internal sealed class ManualTests : Scenario
{
    public async Task TheClientsPageRuns()
    {
        var (key, news) = (Server.WriteKey, new List<string>());

        using var zones = new ZonekeeperClient(Server.Url, new ZonekeeperOptions { World = "park", Key = key });
        await zones.PutZoneAsync("pond", new ZoneDefinition { Shape = ZoneShape.Circle(new(0, 0), 10) });

        bool wet = await zones.ContainsAsync("pond", new ZonePoint(1.5, 2));
        Samples ducks = await zones.SampleAsync("pond", 20, new SampleOptions { Margin = 0.5, MinDistance = 1 });
        PathResult way = await zones.PathAsync("pond", ducks.Points[0], ducks.Points[1]);

        Check.True(wet && way.Found);

        var leash = new WanderOptions { MaxLength = 5 };
        var walks = await zones.Batch(batch => Task.WhenAll(ducks.Points.Select(duck => batch.WanderAsync("pond", duck, leash))));

        Check.Equal(20, walks.Count(walk => walk.Length <= 5));

        using var spawns = new SampleBuffer(zones, "pond");
        using var tracker = new ZoneTracker<string>(zones, new TransitionOptions { ExitMargin = 0.5 });
        tracker.Entered += (player, zone) => news.Add($"{player} entered {zone}");

        void Tick(ZonePoint playerAt)
        {
            if (spawns.TryTake(out ZonePoint point)) news.Add($"a duck appears at {point}");
            tracker.Move("ada", playerAt);
            tracker.Update();
        }

        await Check.Frames(() =>
        {
            Tick(new ZonePoint(1, 2));
            return news.Contains("ada entered pond") && news.Any(line => line.StartsWith("a duck", StringComparison.Ordinal));
        });
    }
}

internal sealed class LocalManualTests : Scenario
{
    public Task TheInProcessPageRuns()
    {
        using var zones = new LocalZones();   // or LocalZones.FromExport(bytes, "farm"), or await client.MirrorAsync("farm")
        zones.PutZone("pond", new ZoneDefinition { Shape = ZoneShape.Circle(new(0, 0), 10) });
        bool wet = zones.Contains("pond", new ZonePoint(1.5, 2));

        Span<ZonePoint> corners = stackalloc ZonePoint[64];
        LocalPath way = zones.Path("pond", zones.Sample("pond"), new(3, 4), corners, new MoveOptions { Margin = 0.5 });

        Check.True(wet && way.Found);
        return Task.CompletedTask;
    }
}
