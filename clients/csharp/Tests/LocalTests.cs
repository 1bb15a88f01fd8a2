namespace Zonekeeper.Tests;

internal sealed class LocalTests : Scenario
{
    public async Task ZonesAloneAndFromAnExportGiveTheServersAnswers()
    {
        using var zones = new LocalZones(Client.World);
        zones.CreateZones(Comparison.Farm);
        await Client.CreateZonesAsync(Comparison.Farm);
        await new Comparison(zones, Client).OfEveryQuery();

        var moved = new ZoneDefinition { Transform = new() { Position = new(1.5, -2) } };
        zones.PatchZone("étang", moved, ifRevision: zones.GetZone("étang").Revision);
        await Client.PatchZoneAsync("étang", moved);
        await new Comparison(zones, Client).OfEveryQuery();
        Check.Equal(2, zones.Revision);

        using var loaded = LocalZones.FromExport(await Client.ExportAsync(), Client.World);
        await new Comparison(loaded, Client).OfEveryQuery();
        await Check.Fails(ErrorCodes.WorldNotFound, () => Task.FromResult(LocalZones.FromExport(zones.Export(), "moon")));
    }

    public Task APathOnPlainNumbersTakesLinksAndMindsCosts()
    {
        using var zones = new LocalZones();
        zones.PutZone("banks", new ZoneDefinition { Shape = ZoneShape.Tiles(["#.#"], 10) });
        zones.PutZone("mud", Box(0, 0, 5, 10));
        zones.PutZone("ferry", new ZoneDefinition { Shape = ZoneShape.Link(new(10, 5), new(20, 5), cost: 1) });
        var options = new MoveOptions { Links = true, Costs = [PathCost.Zone("mud", 3)] };
        var way = zones.Path("banks", new(0, 5), new(30, 5), new ZonePoint[8], options);
        Check.True(way.Cost == 31 && way.LinkCount == 1);
        return Task.CompletedTask;
    }

    public async Task ADisposedMirrorSendsNothing()
    {
        var mirror = await Client.MirrorAsync();
        mirror.Dispose();
        var write = mirror.Client.PutZoneAsync("late", Box(0, 0, 1, 1));
        await Task.WhenAny(write);
        Check.True(write.Exception?.InnerException is ObjectDisposedException);
        await Check.Fails(ErrorCodes.ZoneNotFound, () => Client.GetZoneAsync("late"));
    }

    public async Task NoPointIsDrawnAheadPastItsWorldsEnd()
    {
        using var zones = new LocalZones();
        zones.PutZone("pen", Box(0, 0, 1, 1));
        await zones.Client.SetTimeToLiveAsync(TimeSpan.FromSeconds(1));
        for (var drawn = 0; drawn < 20; drawn++) zones.Sample("pen");
        await Task.Delay(1100);
        await Check.Fails(ErrorCodes.ZoneNotFound, () => Task.FromResult(zones.Sample("pen")));
    }

    public async Task AMirrorGivesTheServersAnswersThroughWritesAndARestart()
    {
        using var server = await Server.StartAsync();
        using var client = Connect(_ => { }, server.Url);
        using var writer = Connect(_ => { }, server.Url);
        await writer.CreateZonesAsync(Comparison.Farm);
        using var mirror = await client.MirrorAsync();
        var (comparison, changes) = (new Comparison(mirror, writer), new List<string>());
        mirror.Changed += (put, deleted) => changes.AddRange(put.Concat(deleted.Select(id => "-" + id)));
        await comparison.OfEveryQuery();

        // Each write moves two zones together, and no question may see one moved alone.
        ZoneDefinition Twin(string id, int step) => new() { Id = id, Shape = ZoneShape.Circle(new(100 + (step % 2 * 10), 0), 1) };
        await writer.CreateZonesAsync([Twin("a", 0), Twin("b", 0)]);
        var writing = Task.Run(async () =>
        {
            for (var step = 1; step <= 30; step++) await writer.PatchZonesAsync([Twin("a", step), Twin("b", step)]);
        });
        for (var found = new string[2]; !writing.IsCompleted; await Task.Yield()) Check.True(mirror.Locate(new(100, 0), found) != 1);
        await writing;
        await writer.PatchZoneAsync("étang", new ZoneDefinition { Transform = new() { Position = new(1, 1) } });
        await Check.Frames(() => mirror.Revision == writer.Revision && changes.LastOrDefault() == "étang");
        await comparison.OfEveryQuery();

        await server.RestartAsync(meanwhile: async () =>
        {
            await Check.Frames(() => !mirror.IsConnected);
            Check.Equal(ErrorCodes.Unreachable, ((ZonekeeperException)mirror.LastError!).Code);
            Check.True(mirror.Contains("étang", new(26.5, 16)) && await mirror.Client.ContainsAsync("a", new ZonePoint(100, 0)));
        });
        await writer.CreateZonesAsync(Comparison.Farm);
        await Check.Frames(() => mirror.IsConnected && mirror.Revision == 1 && changes.Contains("-a"));
        await comparison.OfEveryQuery();
        Check.True(mirror.Staleness < Check.Patience);
    }

    public async Task AMirrorWritesOnlyThroughItsServerAndThenHasTheWrite()
    {
        using var mirror = await Client.MirrorAsync();
        await Check.Fails(ErrorCodes.Forbidden, () => Task.FromResult(mirror.PutZone("pen", Box(0, 0, 1, 1))));
        for (var side = 1; side < 20; side++)
        {
            await mirror.Client.PutZoneAsync("pen", Box(0, 0, side, 1));
            Check.Equal(side, mirror.GetZone("pen").Area);
        }
        await Client.InWorld(Client.World + ":cave").PutZoneAsync("lava", Box(0, 0, 1, 1));
        Check.True(await mirror.Client.InWorld(Client.World + ":cave").ContainsAsync("lava", new ZonePoint(1, 1)));

        using var stranger = Connect(options => options.Key = null);
        await Check.Fails(ErrorCodes.Unauthorized, () => stranger.MirrorAsync());
    }

    public async Task TheFrameHelpersWorkWithNoServer()
    {
        using var zones = new LocalZones(Client.World);
        using var pond = new ZonePublisher(zones, "pond");
        using var spawns = new SampleBuffer(zones, "pond");
        using var tracker = new ZoneTracker<string>(zones);
        using var duck = new Wanderer(zones, "pond", new(-9, 0));
        pond.Publish(Box(0, 0, 5, 5));
        await Check.Frames(() =>
        {
            pond.Update();
            tracker.Move("duck", duck.Advance(0.5));
            tracker.Update();
            return spawns.TryTake(out var point) && zones.Contains("pond", point) && tracker.ZonesOf("duck").Count == 1;
        });
    }

    public async Task AMatchIsAWorldOfItsOwnUntilItExpires()
    {
        using var level = new LocalZones(Client.World);
        level.PutZone("pen", Box(0, 0, 1, 1));
        using var match = level.InWorld("match");
        await match.Client.CopyFromAsync(level.World);
        level.DeleteZone("pen");
        await match.Client.SetTimeToLiveAsync(TimeSpan.FromSeconds(1));
        Check.True(match.Contains("pen", new(1, 1)));
        await Check.Fails(ErrorCodes.ZoneNotFound, () => Check.Frames(() => !match.Contains("pen", new(1, 1))));
    }

    public async Task ARandomPointIsNewAndOfTheZoneAsItIsNow()
    {
        using var mirror = await Client.MirrorAsync();
        using var alone = new LocalZones(Client.World);
        foreach (var zones in new[] { alone, mirror })
        {
            await zones.Client.PutZoneAsync("far", Box(-9, 0, -8, 1));
            for (var left = 0; left < 20; left += 5)
            {
                await zones.Client.PutZoneAsync("pen", Box(left, 0, left + 1, 1));
                var points = Enumerable.Range(0, 3000).Select(_ => zones.Sample("pen")).ToArray();
                Check.Equal(points.Length, points.Distinct().Count(point => point.X >= left && point.X <= left + 1));
            }
            Check.True(zones.Sample("far").X < 0);
        }
    }

    public async Task EachMistakeIsAnException()
    {
        var zones = new LocalZones(Client.World);
        zones.CreateZones(Comparison.Farm);
        static Task Run(Action call) => Task.Run(call);
        await Check.Fails(ErrorCodes.InvalidRequest, () => Run(() => zones.Contains("dry", new(double.NaN, 1))));
        await Check.Fails(ErrorCodes.InvalidRequest, () => Run(() => zones.Contains("dry", ZonePoint.XZ(1, 1))));
        await Check.Fails(ErrorCodes.OutsideZone, () => Run(() => zones.Raycast("dry", new(-5, 0), new(1, 1))));
        await Check.Fails(ErrorCodes.NoRoom, () => Run(() => zones.Sample("dry", new SampleOptions { Margin = 99 })));
        await Check.Fails(ErrorCodes.TooLarge, () => Run(() => zones.Path("dry", new(2, 15), new(38, 15), new ZonePoint[2])));
        await Check.Fails(ErrorCodes.TooLarge, () => Run(() => zones.Locate(new(20, 15), new string[1])));
        await Check.Fails(ErrorCodes.RevisionMismatch, () => Run(() => zones.DeleteZone("dry", ifRevision: 7)));
        await Check.Throws<ArgumentException>(() => Run(() => zones.ContainsEach("dry", Comparison.Points, new bool[1])));
        await Check.Throws<ArgumentException>(() => Run(() => zones.Contains("dry\0", new(1, 1))));
        await Check.Throws<ArgumentNullException>(() => Run(() => zones.Contains(null!, new(1, 1))));

        Check.True(zones.Contains("dry", new(1, 1)));
        zones.Dispose();
        zones.Dispose();
        await Check.Throws<ObjectDisposedException>(() => Run(() => zones.Contains("dry", new(1, 1))));
        await Check.Throws<ObjectDisposedException>(() => Run(() => zones.Sample("field")));
        await Check.Throws<ObjectDisposedException>(() => Run(() => zones.ListZones()));
    }

    public Task AFramesQuestionsMakeNoGarbageEvenAsZonesMove()
    {
        using var zones = new LocalZones(Client.World);
        zones.CreateZones(Comparison.Farm);
        var (points, trips, moving) = (Comparison.Points, Comparison.Trips, Comparison.Moving);
        var (inside, starts, ids, corners) = (new bool[40], new int[41], new string[100], new ZonePoint[4000]);
        var (nearest, rays, paths) = (new LocalNearest[40], new LocalRay[40], new LocalPath[40]);
        var wet = new LocateOptions { Tags = ["water"], Limit = 1 };
        long GarbageOfFrame(int frame)
        {
            zones.PatchZone("étang", new ZoneDefinition { Transform = new() { Position = new(frame / 8.0, 0) } });
            var before = GC.GetAllocatedBytesForCurrentThread();
            zones.Contains("étang", zones.Sample("dry"));
            zones.ContainsEach("dry", points, inside, moving);
            zones.LocateEach(points, starts, ids);
            zones.Locate(points[20], ids, wet);
            zones.Sample("dry", corners.AsSpan(0, 9), Comparison.Spawning);
            zones.NearestEach("dry", points, nearest, moving);
            zones.Raycast("dry", points[2], points[30]);
            zones.RaycastEach("dry", trips, rays, moving);
            zones.PathEach("dry", trips, paths, corners, moving);
            zones.WanderEach("dry", points, paths, corners, moving);
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Check.True(GarbageOfFrame(0) + GarbageOfFrame(1) > 0);
        Check.Same([0, 0, 0], Enumerable.Range(2, 3).Select(GarbageOfFrame));
        return Task.CompletedTask;
    }
}
