namespace Zonekeeper.Tests;

internal sealed class MovementTests : Scenario
{
    public async Task EveryMoveKeepsOutOfWhatItAvoids()
    {
        await Client.PutZoneAsync("hall", Box(0, 0, 20, 4));
        await Client.PutZoneAsync("door", Box(10, 0, 11, 4));
        var locked = new WanderOptions { AvoidZones = ["door"], Avoid = [(new(0, 2), 1)] };
        Check.True(!(await Client.PathAsync("hall", new(2, 2), new(18, 2), locked)).Found);
        Check.Near(10, (await Client.RaycastAsync("hall", new(2, 2), new(18, 2), locked)).Point.X);
        Check.Near(0.5, (await Client.NearestAsync("hall", new ZonePoint(0.5, 2), locked)).Distance);
        var walks = await Client.WanderEachAsync("hall", Enumerable.Repeat(new ZonePoint(2, 2), 50), locked);
        Check.True(walks.Append(await Client.WanderAsync("hall", new(2, 2), locked)).All(walk => walk.Found && walk.Points[^1].X < 10));
        await Check.Fails(ErrorCodes.OutsideZone, () => Client.PathAsync("hall", new(-5, 2), new(3, 2), locked));
        await Check.Fails(ErrorCodes.NoRoom, () => Client.PathAsync("hall", new(2, 2), new(3, 2), new MoveOptions { AvoidZones = ["hall"] }));

        locked.Partial = true;
        var partial = await Client.PathAsync("hall", new(2, 2), new(18, 2), locked);
        Check.True(!partial.Found);
        Check.Near(8, partial.Length);
    }

    public async Task APathTakesLinksAndMindsCosts()
    {
        var options = new WanderOptions { Links = true, Costs = [PathCost.Zone("mud", 3)], Seed = "rat" };
        await Client.PutZoneAsync("banks", new ZoneDefinition { Shape = ZoneShape.Tiles(["#.#"], 10) });
        await Client.PutZoneAsync("mud", Box(0, 0, 5, 10));
        var ferry = await Client.PutZoneAsync("ferry", new ZoneDefinition { Shape = ZoneShape.Link(new(10, 5), new(20, 5), cost: 1) });
        Check.Near(20, ferry.Link!.Value.To.X);
        var path = await Client.PathAsync("banks", new(0, 5), new(30, 5), options);
        Check.True(path.Cost == 31 && path.Links.Single() == ("ferry", 1));
        var reached = await Client.SampleAsync("banks", 50, new SampleOptions { ReachableFrom = [new(1, 1)], Links = true });
        Check.True(reached.Points.Any(point => point.X > 20));

        using var wanderer = new Wanderer(Client, "banks", new(1, 1), options) { Speed = 20, RestSeconds = 0 };
        var crossings = 0;
        wanderer.TookLink += (id, from, to) => crossings += id == "ferry" && from.X + to.X == 30 ? 1 : 0;
        await Check.Frames(() =>
        {
            Check.True(wanderer.Advance(0.1).X is <= 10 or >= 20, "it is never in the river");
            return crossings == 2;
        });
    }

    public async Task AResultSaysHowFarItsEndsWereMoved()
    {
        await Client.PutZoneAsync("hall", Box(0, 0, 20, 4));
        var options = new MoveOptions { Margin = 1 };
        var path = await Client.PathAsync("hall", new(2, 2), new(18, 0.25), options);
        Check.True(path.StartMoved == null);
        Check.Near(0.75, path.GoalMoved!.Value);
        Check.Near(0.5, (await Client.RaycastAsync("hall", new(0.5, 2), new(3, 2), options)).StartMoved!.Value);
    }

    public async Task ASwimmerKeepsItsHeight()
    {
        await Client.PutZoneAsync("lake", new ZoneDefinition { Shape = ZoneShape.Rect(new(0, 0), new(9, 9)), MinHeight = -8, MaxHeight = 0 });
        var ray = await Client.RaycastAsync("lake", new(1, 1, -4), new(5, 1, 4), new MoveOptions { KeepHeight = true });
        Check.Equal((true, new ZonePoint(3, 1, 0), new ZonePoint(0, 0, -1)), (ray.Hit, ray.Point, ray.Normal!.Value));
        Check.Equal(-4, (await Client.WanderAsync("lake", new(1, 1, -4), new WanderOptions { KeepHeight = true })).Points[^1].Z);
        var dive = await Client.WanderAsync("lake", new(1, 1, -4), new WanderOptions { UniformHeight = true, Seed = "fish" });
        Check.True(dive.Points[0].Z == -4 && dive.Points[^1].Z is > -8 and < 0 and not -4);
    }

    public async Task EachQueryOfABatchMayNameItsZone()
    {
        await Client.PutZoneAsync("west", Box(0, 0, 4, 4));
        await Client.PutZoneAsync("east", Box(10, 0, 14, 4));
        (string, ZonePoint)[] points = [("east", new(11, 1)), ("north", new(1, 1)), ("west", new(11, 1))];
        (string, ZonePoint, ZonePoint)[] steps = [("east", new(11, 1), new(13, 1)), ("north", new(1, 1), new(2, 2)), ("west", new(1, 1), new(9, 1))];
        Check.Same([0, 0, 7], (await Client.NearestEachAsync(points)).Select(each => each.Distance));
        Check.Same([false, false, true], (await Client.RaycastEachAsync(steps)).Select(each => each.Hit));
        string?[] errors = [null, ErrorCodes.ZoneNotFound, ErrorCodes.OutsideZone];
        Check.Same(errors, (await Client.PathEachAsync(steps)).Select(each => each.Error));
        Check.Same(errors, (await Client.WanderEachAsync(points)).Select(each => each.Error));
    }
}
