namespace Zonekeeper.Tests;

/// <summary>Many queries in one request, and the options of a territory.</summary>
internal sealed class BatchTests : Scenario
{
    private IEnumerable<string> Paths => Network.Requests.Select(request => request.RequestUri!.AbsolutePath);

    public async Task QueriesInSeveralWorldsShareARequestAndFailAlone()
    {
        await PutPond();
        var cave = Client.InWorld(Client.World + ":cave");
        await cave.PutZoneAsync("lava", Box(0, 0, 9, 9));
        var (seeded, warnings) = (new SampleOptions { Seed = "é\"" }, new List<string>());
        using var client = Connect(options => options.OnWarning = warnings.Add);
        using var cancellation = new CancellationTokenSource();
        Network.Next();
        var (kept, ducks, way, located, missing, cancelled) = client.Batch(batch =>
        {
            var unwanted = batch.GetZoneAsync("pond", cancellation.Token);
            cancellation.Cancel();
            return (
                batch,
                batch.SampleAsync("pond", 3, seeded),
                batch.PathAsync("pond", new(-3, 0), new(3, 0), new MoveOptions { ExcludeTags = ["ice"] }),
                batch.InWorld(cave.World).LocateAsync([new ZonePoint(1, 1), new ZonePoint(-1, 1)]),
                batch.ContainsAsync("pnod", new ZonePoint(0, 0)),
                unwanted);
        });
        Check.Equal(4, (await way).Points.Count);
        Check.Same([1, 0], (await located).Select(result => result.Zones.Count));
        Check.True((await Check.Fails(ErrorCodes.ZoneNotFound, () => missing)).Message.Contains("did you mean"));
        await Check.Throws<OperationCanceledException>(() => cancelled);
        Check.Same(["/batch"], Paths);
        Check.True(warnings.Single().Contains("ice"));

        // The batch's client goes on working, one request a call.
        Check.Same((await ducks).Points, (await kept.SampleAsync("pond", 3, seeded)).Points);
    }

    public async Task WhatABatchCannotHoldGoesAlone()
    {
        await PutPond();
        Network.Next();
        await Task.WhenAll(Client.Batch(batch => new Task[]
        {
            batch.PutZoneAsync("pen", Box(0, 0, 1, 1)),
            batch.SampleFloatsAsync("pond", 2),
            batch.GetChangesAsync(),
            batch.NearestAsync("pond", new ZonePoint(0, 0)),
        }));
        Check.Same(["/changes", "/zones/pen", "/zones/pond/nearest", "/zones/pond/sample"], Paths.Order());
    }

    public async Task ABatchIsSplitIfItIsTooLargeAndFailsWholeIfItIsLost()
    {
        await PutPond();
        // Few of these points fit, but each counts toward the server's million.
        var spaced = new SampleOptions { MinDistance = 4 };
        Network.Next();
        var samples = await Task.WhenAll(Client.Batch(batch => Enumerable.Range(0, 12).Select(_ => batch.SampleAsync("pond", 100_000, spaced)).ToArray()));
        Check.True(samples.All(sample => InPond(sample.Points[0])));
        Check.Same(["/batch", "/batch", "/batch"], Paths);

        Network.Next(Network.Overloaded(), Network.Answer(200, """{"results": []}"""));
        foreach (var task in Client.Batch(batch => new[] { batch.GetZoneAsync("pond"), batch.GetZoneAsync("pond") }))
            await Check.Fails(ErrorCodes.InvalidReply, () => task);
    }

    public async Task TheHelpersOfOneClientSendAtMostOneRequestAFrame()
    {
        var worlds = Enumerable.Range(0, 5).Select(number => Client.InWorld($"{Client.World}:{number}")).ToArray();
        foreach (var world in worlds) await world.PutZoneAsync("pen", Box(0, 0, 9, 9));
        var herd = Enumerable.Range(0, 50).Select(at => new Wanderer(worlds[at % 5], "pen", new(1, 1)) { Speed = 100, RestSeconds = 0 }).ToArray();
        var buffers = worlds.Select(world => new SampleBuffer(world, "pen", batchSize: 2)).ToArray();
        using var tracker = new ZoneTracker<int>(Client) { Interval = TimeSpan.Zero };
        for (var mover = 0; mover < 5; mover++) tracker.Teleport(mover, new(1, 1), worlds[mover].World);

        // A frame that is held up for 25 ms may send twice, so the count leaves room for a few.
        var (frames, walks, points) = (0, 0, 0);
        Network.Next();
        await Check.Frames(() =>
        {
            foreach (var animal in herd) walks += animal.Position != animal.Advance(1) ? 1 : 0;
            points += buffers.Count(buffer => buffer.TryTake(out _));
            tracker.Update();
            Thread.Sleep(5);
            return ++frames >= 40 && walks > 500 && points > 50;
        });
        Check.True(Network.Requests.Count <= frames + 5, $"{Network.Requests.Count} requests in {frames} frames are few enough");
        Check.True(Network.Requests.Count < walks / 5 && Enumerable.Range(0, 5).All(mover => tracker.ZonesOf(mover).Count == 1));
        foreach (var helper in herd.Concat<FrameHelper>(buffers)) helper.Dispose();
    }

    public async Task ATerritoryKeepsToItsGroundItsLeashAndWhatCanBeReached()
    {
        await Client.PutZoneAsync("walkable", new ZoneDefinition { Shape = ZoneShape.Tiles(["###.#", "#.#.#"], 10) });
        await Client.PutZoneAsync("den", Box(-50, -50, 50, 50));
        var spawning = new SampleOptions { Within = ["walkable"], Seed = "rats" };
        Check.True((await Client.SampleAsync("den", 99, spawning)).Points.Any(point => point.X >= 40));
        spawning.ReachableFrom = [new(5, 5)];
        Check.True((await Client.SampleAsync("den", 99, spawning)).Points.All(point => point.X is >= 0 and <= 30));

        var leash = new WanderOptions { Within = ["walkable"], MaxLength = 25 };
        Check.True(!await Client.ContainsAsync("den", new ZonePoint(15, 15), leash));
        Check.True((await Client.WanderEachAsync("den", Enumerable.Repeat(new ZonePoint(5, 19), 50), leash)).All(walk => walk.Length is > 0 and <= 25));
        Check.True((await Client.RaycastAsync("den", new(5, 19), new(25, 19), leash)).Hit);
        Check.True(!(await Client.PathAsync("den", new(5, 19), new(25, 19), leash)).Found);
        leash.MaxLength = 35;
        var way = await Client.PathAsync("den", new(5, 19), new(25, 19), leash);

        var walker = new Walker(new(5, 19, 7));
        walker.Follow(way.Points);
        Check.Near(15, walker.Advance(way.Length / 2).X);
        Check.Equal((new ZonePoint(25, 19, 7), false), (walker.Advance(99), walker.IsWalking));
    }
}
