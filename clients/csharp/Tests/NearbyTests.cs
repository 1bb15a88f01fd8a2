namespace Zonekeeper.Tests;

internal sealed class NearbyTests : Scenario
{
    public async Task EveryShapeFindsTheZonesThatItTouches()
    {
        await PutPond();
        await Client.PutZoneAsync("loft", new ZoneDefinition { Shape = ZoneShape.Rect(new(8, -1), new(9, 1)), MinHeight = 2.5 });
        var beam = OverlapShape.Segment(new(0, 0), new(20, 0));
        OverlapShape[] shapes =
        [
            OverlapShape.Circle(new(0, 0), 0.5),
            OverlapShape.Circle(new(0, 0), 1),
            OverlapShape.Sector(new(6.5, 0), 1.5, direction: 180, angle: 22.5),
            OverlapShape.Segment(new(7.5, -9), new(7.5, 9), radius: 0.5),
            OverlapShape.Rect(new(5.5, -1), new(7.5, 1)),
            OverlapShape.Polygon([new(7, -9), new(7, 9), new(20, 0)]),
            beam.WithHeight(null, 2.25),
            beam,
        ];
        var results = await Client.OverlapAsync(shapes);
        Check.Same(["", "pond", "pond", "loft", "", "loft", "pond", "loft pond"], results.Select(result => string.Join(' ', result.Zones)));
        var water = await Client.OverlapAsync(beam, new LocateOptions { Tags = ["water"], Details = true });
        Check.Equal(96, water.Details[water.Zones.Single()].Area);
        var refusal = await Check.Fails(ErrorCodes.InvalidRequest, () => Client.OverlapAsync([beam, OverlapShape.Circle(new(0, 0), -1)]));
        Check.Equal("shapes[1].circle.radius", refusal.Field);
    }

    public async Task NearbyZonesComeNearestFirst()
    {
        await PutPond();
        await Client.PutZoneAsync("inn", Box(10, 0, 12, 4, "safe"));
        var nearest = (await Client.NearbyAsync(new ZonePoint(6.5, 2.5))).Zones.Single();
        Check.Equal(("pond", 1.5, new ZonePoint(5, 2.5)), (nearest.Id, nearest.Distance, nearest.Point));
        var safe = await Client.NearbyAsync(new ZonePoint(6.5, 2.5), new NearbyOptions { Tags = ["safe"], Details = true });
        Check.Equal(8, safe.Details[safe.Zones.Single().Id].Area);
        var results = await Client.NearbyAsync([new(8, 1), new(2, 2), new(99, 0)], new NearbyOptions { Limit = 5, Radius = 3.5 });
        Check.Same(["inn pond", "pond", ""], results.Select(result => string.Join(' ', result.Zones.Select(zone => zone.Id))));
    }
}
