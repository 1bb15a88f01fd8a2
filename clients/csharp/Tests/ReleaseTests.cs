namespace Zonekeeper.Tests;

/// <summary>Programs written against the manual of release 1ca6a4f. They must compile and pass unchanged.</summary>
internal sealed class ReleaseTests : Scenario
{
    public async Task TheReleasedQueriesAnswerAsTheyDid()
    {
        using var zones = await Farm();
        Check.True(await zones.ContainsAsync("pond", new ZonePoint(1.5, 2)));
        Samples ducks = await zones.SampleAsync("pond", 20, new SampleOptions { Margin = 0.5, MinDistance = 1, Seed = "ducks" });
        Check.Equal(new ZonePoint(-0.8537523948642678, 2.9255933335708058), ducks.Points[0]);
        PathResult way = await zones.PathAsync("pond", ducks.Points[0], ducks.Points[1]);
        Check.Same([ducks.Points[0], ducks.Points[1]], way.Points);

        Check.Same([true, false], await zones.ContainsPackedAsync("pond", new float[] { 1, 2, 11, 0 }));
        Check.Equal(3, (await zones.SampleTaggedAsync("water", 3, new SampleOptions { Precision = Precision.F32 })).Points.Count);
        Check.Same(["pond"], (await zones.LocateAsync(new ZonePoint(1, 2, 3))).Zones);
        Check.Same(["pond"], (await zones.TransitionsAsync([new Move { From = new(-20, 0), To = new(20, 0) }]))[0].Crossed);
        Check.Same(["pond"], (await zones.OverlapAsync(OverlapShape.Circle(new(12, 0), 3))).Zones);
        Check.Near(2, (await zones.NearbyAsync(new ZonePoint(12, 0))).Zones[0].Distance);
        Check.Near(2, (await zones.NearestAsync("pond", new ZonePoint(12, 0))).Distance);
        Check.Near(0.5, (await zones.RaycastAsync("pond", new(0, 0), new(20, 0))).Fraction);
        Check.Equal(new ZonePoint(1, 2), (await zones.WanderAsync("pond", new(1, 2))).Points[0]);

        var error = await Check.Throws<ZonekeeperException>(() => zones.GetZoneAsync("pnod", CancellationToken.None));
        Check.Equal((ErrorCodes.ZoneNotFound, 404, false), (error.Code, error.Status, error.MayHaveWritten));
    }

    public async Task TheReleasedWritesRunAMatch()
    {
        using var zones = await Farm();
        ZonekeeperClient match = zones.InWorld(zones.World + "-7");
        Check.Equal(zones.World, (await match.CopyFromAsync(zones.World, TimeSpan.FromMinutes(2))).CopyOf);
        await match.CreateZoneAsync(new ZoneDefinition { Id = "cave", Shape = ZoneShape.Tiles(["##", "#."], 2) });
        await match.CreateZonesAsync([new ZoneDefinition { Id = "dry", Shape = ZoneShape.Composed([ComposeStep.Add("cave"), ComposeStep.SubtractTag("water")]) }]);
        await match.PatchZonesAsync([new ZoneDefinition { Id = "cave", Transform = new() { Position = new(50, 0) } }]);
        Check.Equal(12, (await match.GetZoneAsync("dry")).Area);

        var cave = await match.PatchZoneAsync("cave", new ZoneDefinition { Name = "Cave" });
        await match.DeleteZoneAsync("cave", ifRevision: cave.Revision);
        Check.Equal(1L, await match.DeleteTaggedAsync("water"));
        await match.ImportAsync(await zones.ExportAsync());
        Check.Same(["dry", "pond"], (await match.ListZonesAsync()).Select(zone => zone.Id));
        Check.Equal(2, (await match.GetChangesAsync()).Put.Count);
        Check.Equal(2L, await match.DeleteWorldAsync());
        Client.RequireRevision(zones.Revision);
        Check.Equal(1, (await Client.GetWorldAsync()).ZoneCount);
    }

    public async Task TheReleasedFrameLoopRuns()
    {
        using var zones = await Farm();
        using var spawns = new SampleBuffer(zones, "pond");
        using var tracker = new ZoneTracker<string>(zones, new TransitionOptions { ExitMargin = 0.5 });
        using var duck = new Wanderer(zones, "pond", new ZonePoint(0, 0));
        using var boat = new ZonePublisher(zones, "boat");
        var entries = new List<string>();
        tracker.Entered += (player, zone) => entries.Add($"{player} entered {zone}");

        await Check.Frames(() => spawns.TryTake(out ZonePoint point) && Hypot(point.X, point.Y) <= 10);
        await Check.Frames(() => duck.Advance(0.1) != new ZonePoint(0, 0));
        await Check.Frames(() =>
        {
            boat.Publish(new ZoneDefinition { Shape = ZoneShape.Circle(new(50, 0), 2) });
            boat.Update();
            tracker.Move("ada", new ZonePoint(50, 1));
            tracker.Update();
            return entries.Count > 0;
        });
        Check.Same(["ada entered boat"], entries);
        Check.Equal(null, tracker.LastError);
    }

    private async Task<ZonekeeperClient> Farm()
    {
        var zones = new ZonekeeperClient(Server.Url, new ZonekeeperOptions { World = Client.World, Key = Server.WriteKey });
        await zones.PutZoneAsync("pond", new ZoneDefinition { Shape = ZoneShape.Circle(new(0, 0), 10), Tags = new[] { "water" } });
        return zones;
    }
}
