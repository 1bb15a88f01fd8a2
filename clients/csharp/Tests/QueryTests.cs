namespace Zonekeeper.Tests;

internal sealed class QueryTests : Scenario
{
    public async Task ContainsAgreesInEveryForm()
    {
        await PutPond();
        ZonePoint[] points = [new(-2.5, -1.5), new(0.5, -0.5), new(-5, 0.25), new(1e7, 0)];
        bool[] inside = [true, false, true, false];
        Check.Same(inside, await Task.WhenAll(points.Select(point => Client.ContainsAsync("pond", point))));
        Check.Same(inside, await Client.ContainsAsync("pond", points));
        Check.Same(inside, await Client.ContainsPackedAsync("pond", points.SelectMany(p => new[] { p.X, p.Y }).ToArray()));
        Check.Same(inside, await Client.ContainsPackedAsync("pond", points.SelectMany(p => new[] { (float)p.X, (float)p.Y, 7 }).ToArray(), dimensions: 3));
        Check.Same([], await Client.ContainsPackedAsync("pond", Array.Empty<float>()));
        Check.Same([], await Client.ContainsAsync("pond", []));
        Check.Near(360, (await Client.ClassifyAsync("pond", points[0], byAngle: true)).Angle!.Value);
    }

    public async Task AnXzZoneAnswersInWorldAxes()
    {
        var shape = ZoneShape.Rect(ZonePoint.XZ(0, 10), ZonePoint.XZ(4, 14));
        await Client.PutZoneAsync("floor", new ZoneDefinition { Shape = shape, Plane = ZonePlane.XZ, MinHeight = 2.5, MaxHeight = 4 });
        Check.Same([true, true, false], await Client.ContainsAsync("floor", [ZonePoint.XZ(1, 11), new(1, 3, 11), new(1, 5, 11)]));
        Check.True((await Client.SampleAsync("floor", 20)).Points.All(point => point is { Y: 2.5, Z: >= 10 and <= 14, HasY: true }));
        Check.Equal(2.5f, (await Client.SampleFloatsAsync("floor", 1, dimensions: 3)).Coordinates[1]);
        await Check.Fails(ErrorCodes.InvalidRequest, () => Client.ContainsAsync("floor", new ZonePoint(1, 11)));
    }

    public async Task ASeedGivesTheSamePointsInEveryForm()
    {
        await PutPond();
        var first = await Client.SampleAsync("pond", 50);
        var options = new SampleOptions { Seed = first.Seed };
        Check.Equal(50, first.Points.Count(point => InPond(point)));
        Check.Same(first.Points.SelectMany(p => new[] { p.X, p.Y }), (await Client.SampleDoublesAsync("pond", 50, options: options)).Coordinates);
        var floats = await Client.SampleFloatsAsync("pond", 50);
        var again = await Client.SampleAsync("pond", 50, new SampleOptions { Seed = floats.Seed, Precision = Precision.F32 });
        Check.Same(floats.Coordinates, again.Points.SelectMany(p => new[] { (float)p.X, (float)p.Y }));
        Check.True(floats.Complete && options.Precision == null);
    }

    public async Task EveryNumberIsReadToItsLastBit()
    {
        foreach (var size in new[] { 5, 0.01, 4e6, 3e-9, 7e14 })
        {
            await Client.PutZoneAsync("field", Box(-size, -size, size, size));
            var options = new SampleOptions { Seed = "bits" };
            var read = (await Client.SampleAsync("field", 5000, options)).Points.SelectMany(p => new[] { p.X, p.Y });
            var packed = (await Client.SampleDoublesAsync("field", 5000, options: options)).Coordinates;
            Check.Equal(0, read.Zip(packed, (one, other) => one != other).Count(differs => differs));
        }
    }

    public async Task SamplesKeepEveryConstraint()
    {
        await PutPond();
        await Client.PutZoneAsync("west", Box(-9, -9, -2, 9));
        await Client.PutZoneAsync("south", Box(-9, -9, 9, -2, "mud"));
        var options = new SampleOptions
        {
            Margin = 0.25,
            Exclude = ["west"],
            ExcludeTags = ["mud"],
            Near = (new(0.5, 0.5), 4.5),
            Avoid = [(new(3, 0), 1.5)],
            MinDistance = 0.5,
        };
        var samples = await Client.SampleAsync("pond", 5000, options);
        Check.True(!samples.Complete && samples.Points.Count > 20);
        Check.True(samples.Points.All(p => InPond(p, 0.25) && p.X >= -1.75 && p.Y >= -1.75 && Apart(p, new(0.5, 0.5)) <= 4.5 && Apart(p, new(3, 0)) >= 1.5));
        Check.True(samples.Points.All(p => samples.Points.Count(q => Apart(p, q) < 0.5) == 1));
        Check.True(!(await Client.SampleFloatsAsync("pond", 5000, options: options)).Complete);
        Check.Same(["south", "south"], (await Client.SampleTaggedAsync("mud", 2)).Zones);
    }

    public async Task SamplesFollowWeightsAvoidZonesAndFillTheHeight()
    {
        await Client.PutZoneAsync("lake", new ZoneDefinition { Shape = ZoneShape.Rect(new(0, 0), new(4, 1)), MinHeight = -2.5, MaxHeight = 0 });
        await Client.PutZoneAsync("reef", Box(0, 0, 1, 1, "rich"));
        await Client.PutZoneAsync("dead", Box(2, 0, 3, 1));
        await Client.PutZoneAsync("net", Box(3, 0, 4, 1));
        var options = new SampleOptions
        {
            Seed = "fish",
            Weights = [SampleWeight.Zone("dead", 0), SampleWeight.Tag("rich", 1.5)],
            AvoidZones = ["net"],
            UniformHeight = true,
        };
        var fish = (await Client.SampleAsync("lake", 2000, options)).Points;
        Check.True(fish.All(point => point is { X: < 2, Z: >= -2.5 and <= 0 }));
        Check.Near(1200, fish.Count(point => point.X < 1), within: 80);
        Check.Near(-1.25, fish.Average(point => point.Z), within: 0.07);
    }

    public async Task LocateNamesZonesInOrder()
    {
        await PutPond();
        await Client.PutZoneAsync("farm", Box(-50, -50, 50, 50, "land"));
        Check.Same(["pond", "farm"], (await Client.LocateAsync(new ZonePoint(-2.5, 2))).Zones);
        Check.Same(["farm"], (await Client.LocateAsync(new ZonePoint(-2.5, 2), new LocateOptions { Tags = ["land", "lava"] })).Zones);
        var results = await Client.LocateAsync([new(2, 2), new(0, 0), new(99, 0)], new LocateOptions { Limit = 1, Details = true });
        Check.Same(["pond", "farm", ""], results.Select(result => string.Concat(result.Zones)));
        Check.Equal(96, results[0].Details["pond"].Area);
    }

    public async Task NearestAndRaycastStopAtTheBoundary()
    {
        await PutPond();
        var nearest = await Client.NearestAsync("pond", new ZonePoint(-7.5, 2));
        Check.Equal((new ZonePoint(-5, 2), 2.5, false), (nearest.Point, nearest.Distance, nearest.Inside));
        Check.Near(0.5, (await Client.NearestEachAsync("pond", [new ZonePoint(4.5, 0)], new WanderOptions { Snap = 1, Radius = 1 }))[0].BoundaryDistance);
        var ray = await Client.RaycastAsync("pond", new(-3, 0), new(5, 0));
        Check.Equal((true, new ZonePoint(-1, 0), new ZonePoint(-1, 0), 0.25), (ray.Hit, ray.Point, ray.Normal!.Value, ray.Fraction));
        var rays = await Client.RaycastEachAsync("pond", [(new(2, 2), new(3, 3)), (new(9, 9), new(3, 3))]);
        Check.Equal((false, null, ErrorCodes.OutsideZone), (rays[0].Hit, rays[0].Error, rays[1].Error));
    }

    public async Task PathsGoRoundTheHole()
    {
        await PutPond();
        var path = await Client.PathAsync("pond", new(-3, 0.5), new(3, 0.5));
        Check.Same([new(-3, 0.5), new(-1, 1), new(1, 1), new ZonePoint(3, 0.5)], path.Points);
        Check.Near(2 + (2 * Hypot(2, 0.5)), path.Length);
        Check.Same([true, false], (await Client.PathEachAsync("pond", [(new(2, 2), new(3, 3)), (new(0, 0), new(3, 3))])).Select(each => each.Found));
        await Check.Fails(ErrorCodes.OutsideZone, () => Client.PathAsync("pond", new(5.5, 0), new(3, 0)));
        Check.Near(2, (await Client.PathAsync("pond", new(5.5, 0), new(3, 0), new MoveOptions { Snap = 0.75 })).Length);
        await Check.Fails(ErrorCodes.NoRoom, () => Client.PathAsync("pond", new(3, 3), new(3, 0), new MoveOptions { Margin = 9 }));
    }

    public async Task WanderingRepeatsWithItsSeed()
    {
        await PutPond();
        var start = new ZonePoint(-3, 3);
        var first = await Client.WanderAsync("pond", start, new WanderOptions { Radius = 1.5 });
        Check.True(first.Points[0] == start && Apart(start, first.Points[^1]) <= 1.5);
        var batch = await Client.WanderEachAsync("pond", [start, start], new WanderOptions { Radius = 1.5, Seed = first.Seed });
        Check.Same(first.Points, batch[0].Points);
        Check.True(batch[1].Points[^1] != first.Points[^1]);
    }

    private static double Apart(ZonePoint a, ZonePoint b) => Hypot(a.X - b.X, a.Y - b.Y);
}
