namespace Zonekeeper.Tests;

/// <summary>Asks the same of zones in this process and of a server, and fails unless every bit agrees.</summary>
internal sealed class Comparison(LocalZones local, ZonekeeperClient server)
{
    public static readonly ZoneDefinition[] Farm =
    [
        new() { Id = "field", Shape = ZoneShape.Polygon([new(0, 0, 0), new(40, 0, 4), new(40, 30, 4), new(0, 30, 0)]) },
        new() { Id = "étang", Shape = ZoneShape.Circle(new(20, 15), 6), Tags = ["water"] },
        new() { Id = "dry", Shape = ZoneShape.Composed([ComposeStep.Add("field"), ComposeStep.SubtractTag("water")]) },
    ];

    /// <summary>Some are in the pond, and some outside the field.</summary>
    public static readonly ZonePoint[] Points = Enumerable.Range(0, 40).Select(at => new ZonePoint((at * 1.1) - 1, (at * 7 % 29) + 0.3)).ToArray();

    public static readonly Trip[] Trips = Points.Select((from, at) => new Trip(from, new(39.7 - at, at * 11 % 30))).ToArray();

    public static readonly WanderOptions Moving = new()
    {
        Margin = 0.5,
        Avoid = [(new ZonePoint(8.25, 8), 2)],
        ExcludeTags = ["water"],
        Within = ["field"],
        MaxLength = 33.5,
        Radius = 20,
        Seed = "cats",
    };

    public static readonly SampleOptions Spawning = new()
    {
        Seed = "ducks",
        MinDistance = 6,
        Near = (new ZonePoint(10, 10), 19.5),
        AvoidZones = ["étang"],
        ReachableFrom = [new(2, 2)],
        Weights = [SampleWeight.Zone("field", 2)],
    };

    public async Task OfEveryQuery()
    {
        await OfPlaces();
        await OfMoves();
        await OfOtherRoutes();
    }

    private async Task OfPlaces()
    {
        foreach (var zone in new[] { "étang", "dry" })
            Check.Same(await server.ContainsAsync(zone, Points), Points.Select(point => local.Contains(zone, point)));
        var inside = new bool[Points.Length];
        local.ContainsEach("field", Points, inside, Moving);
        Check.Same(await server.ContainsAsync("field", Points, Moving), inside);
        Check.Same(inside, Points.Select(point => local.Contains("field", point, Moving)));
        Check.Equal(2, inside.Distinct().Count());

        var (starts, zones) = (new int[Points.Length + 1], new string[100]);
        foreach (var options in new[] { null, new LocateOptions { Tags = ["water"], Limit = 1 } })
        {
            Check.True(local.LocateEach(Points, starts, zones, options) > 0);
            Check.Same(
                (await server.LocateAsync(Points, options)).Select(result => string.Join(",", result.Zones)),
                Points.Select((_, at) => string.Join(",", zones, starts[at], starts[at + 1] - starts[at])));
        }
        Check.Same((await server.LocateAsync(Points[20])).Zones, zones.Take(local.Locate(Points[20], zones)));

        var drawn = new ZonePoint[50];
        var expected = await server.SampleAsync("dry", drawn.Length, Spawning);
        Check.Same(expected.Points, drawn.Take(local.Sample("dry", drawn, Spawning)));
        Check.Equal((false, expected.Points[0]), (expected.Complete, local.Sample("dry", Spawning)));
        foreach (var zone in new[] { "étang", "dry" })
        {
            var unseeded = drawn.Select(_ => local.Sample(zone)).Distinct().ToArray();
            Check.Equal(drawn.Length, (await server.ContainsAsync(zone, unseeded)).Count(isInside => isInside));
        }
    }

    private async Task OfMoves()
    {
        var (nearest, rays, paths) = (new LocalNearest[Points.Length], new LocalRay[Trips.Length], new LocalPath[Trips.Length]);
        var (corners, trips) = (new ZonePoint[4000], Trips.Select(trip => (trip.From, trip.To)).ToArray());
        local.NearestEach("dry", Points, nearest, Moving);
        Check.Same(
            (await server.NearestEachAsync("dry", Points, Moving)).Select(it => (it.Point, it.Distance, it.Inside, it.BoundaryDistance, it.Error)),
            nearest.Select(it => (it.Point, it.Distance, it.Inside, it.BoundaryDistance, it.Error)));
        local.RaycastEach("dry", Trips, rays, Moving);
        Check.Same(
            (await server.RaycastEachAsync("dry", trips, Moving)).Select(it => (it.Hit, it.Point, it.Normal, it.Fraction, it.StartMoved, it.Error)),
            rays.Select(it => (it.Hit, it.Point, it.Normal, it.Fraction, it.StartMoved, it.Error)));
        Check.True(rays.Any(it => it.Hit) && rays.Any(it => it.Fraction == 1) && rays.Any(it => it.Error != null) && rays.Any(it => it.StartMoved > 0));

        void SamePaths(PathResult[] expected)
        {
            Check.Same(
                expected.Select(it => (it.Found, it.Length, it.StartMoved, it.GoalMoved, it.Error, it.Points.Count)),
                paths.Select(it => (it.Found, it.Length, it.StartMoved, it.GoalMoved, it.Error, it.PointCount)));
            Check.Same(expected.SelectMany(it => it.Points), paths.SelectMany(it => corners.Skip(it.FirstPoint).Take(it.PointCount)));
        }
        local.PathEach("dry", Trips, paths, corners, Moving);
        SamePaths(await server.PathEachAsync("dry", trips, Moving));
        local.WanderEach("dry", Points, paths, corners, Moving);
        SamePaths(await server.WanderEachAsync("dry", Points, Moving));

        var (from, to) = (new ZonePoint(2, 15), new ZonePoint(38, 15));
        Check.Equal((await server.NearestAsync("étang", from)).Point, local.Nearest("étang", from).Point);
        Check.Equal((await server.RaycastAsync("dry", from, to)).Point, local.Raycast("dry", new(2, 15), new(38, 15)).Point);
        Check.Same((await server.PathAsync("dry", from, to)).Points, corners.Take(local.Path("dry", from, to, corners).PointCount));
        Check.Same((await server.WanderAsync("dry", from, Moving)).Points, corners.Take(local.Wander("dry", from, corners, Moving).PointCount));
    }

    private async Task OfOtherRoutes()
    {
        async Task Same<T>(Func<ZonekeeperClient, Task<IEnumerable<T>>> ask) => Check.Same(await ask(server), await ask(local));
        var moves = Trips.Select(trip => new Move { From = trip.From, To = trip.To }).ToArray();
        await Same(async zones => (await zones.TransitionsAsync(moves)).SelectMany(it => it.Entered.Concat(it.Left).Concat(it.Crossed).Append("|")));
        await Same(async zones => (await zones.OverlapAsync(Points.Select(at => OverlapShape.Circle(at, 3)))).SelectMany(it => it.Zones.Append("|")));
        await Same(async zones => (await zones.NearbyAsync(Points, new NearbyOptions { Limit = 2 })).SelectMany(it => it.Zones.Select(zone => zone.Distance)));
        await Same<ZonePoint>(async zones => (await zones.SampleTaggedAsync("water", 9, new SampleOptions { Seed = "a" })).Points);
        await Same<float>(async zones => (await zones.SampleFloatsAsync("dry", 9, options: new SampleOptions { Seed = "a" })).Coordinates);
        await Same<ZonePoint>(async zones => (await zones.GetMeshAsync("dry", Moving)).Vertices);
        await Same(async zones => (await zones.ListZonesAsync()).Select(zone => (zone.Id, zone.Area)));

        var expected = await Check.Throws<ZonekeeperException>(() => server.ContainsAsync("feild", Points[0]));
        var error = await Check.Throws<ZonekeeperException>(() => Task.FromResult(local.Contains("feild", Points[0])));
        Check.Equal((expected.Status, expected.Code, expected.Message), (error.Status, error.Code, error.Message));
    }
}
