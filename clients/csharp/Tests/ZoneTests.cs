using System.Text;

namespace Zonekeeper.Tests;

internal sealed class ZoneTests : Scenario
{
    public async Task ADefinitionComesBackAsItWasSent()
    {
        const string name = "Пруд \"ö\" \\ / \n\t\b\u0001 🦆 \\u0041";
        const string properties = """{"owner":9007199254740993,"note":"a \"}\" b","list":[1.50,null,{}]}""";
        var created = await Client.CreateZoneAsync(new ZoneDefinition
        {
            Id = "пруд:1",
            Name = name,
            Tags = ["a&b=c", "d+e f"],
            Priority = -3,
            PropertiesJson = properties,
            Shape = ZoneShape.Rect(new(0, 0), new(2, 1)),
            Transform = new ZoneTransform { Position = new(-10.5, 0), Rotation = 90, Scale = new(2, 1), Offset = new(1, 0) },
        });
        var zone = await Client.GetZoneAsync("пруд:1");
        Check.Equal((name, -3, 4.0, 4, 2, created.Revision), (zone.Name, zone.Priority, zone.Area, zone.VertexCount, zone.TriangleCount, zone.Revision));
        Check.Equal((new ZonePoint(-11.5, 2), new ZonePoint(-10.5, 6)), (zone.Min, zone.Max));
        Check.Equal(properties, zone.PropertiesJson);
        Check.Same(["пруд:1"], (await Client.ListZonesAsync("a&b=c")).Select(listed => listed.Id));
        Check.Same(["пруд:1"], (await Client.ListZonesAsync("d+e f")).Select(listed => listed.Id));
        Check.Equal(zone.Revision, (await Client.PutZoneAsync(zone.Id, zone.DefinitionJson!)).Revision);
    }

    public async Task AnEditRenamesAZoneOnlyIfItIsAsItWasSeen()
    {
        const string pond = """{"id":"pond","circle":{"radius":2}}""", lake = """{"id":"lake","circle":{"radius":2}}""";
        await Client.EditZoneAsync(null, pond);
        await Client.EditZoneAsync((await Client.GetZoneAsync("pond")).DefinitionJson, lake);
        Check.Same(["lake"], (await Client.ListZonesAsync()).Select(listed => listed.Id));
        await Check.Fails(ErrorCodes.RevisionMismatch, () => Client.EditZoneAsync("""{"id":"lake","circle":{"radius":3}}""", null));
    }

    public async Task EveryShapeHasItsArea()
    {
        ZonePoint[] outer = [new(0, 0), new(4, 0), new(4, 4), new(0, 4)], inner = [new(1, 1), new(2, 1), new(2, 2), new(1, 2)];
        (ZoneShape Shape, double Area)[] shapes =
        [
            (ZoneShape.Polygon(outer, inner), 15),
            (ZoneShape.Paths([outer, inner]), 15),
            (ZoneShape.Paths([outer, inner], FillRule.NonZero), 16),
            (ZoneShape.Circle(new(0, 0), 1.5, segments: 4), 4.5),
            (ZoneShape.Wkt("POLYGON((0 0, 3 0, 0 3, 0 0))"), 4.5),
            (ZoneShape.GeoJson("""{"type":"Polygon","coordinates":[[[0,0],[5,0],[0,1],[0,0]]]}"""), 2.5),
        ];
        var zones = await Client.CreateZonesAsync(shapes.Select(each => new ZoneDefinition { Shape = each.Shape }));
        Check.Same(shapes.Select(each => each.Area), zones.Select(zone => zone.Area));
    }

    public async Task CoordinatesKeepEveryBit()
    {
        ZonePoint[] ring = [new(-0.1 - 0.2, 1e-7 / 3), new(12345678.912345678, -Math.PI), new(1.0 / 3, 1e14 / 7)];
        await Client.PutZoneAsync("odd", new ZoneDefinition { Shape = ZoneShape.Polygon(ring) });
        var mesh = await Client.GetMeshAsync("odd");
        Check.Same(ring.OrderBy(point => point.X), mesh.Rings.Single().Points.OrderBy(point => point.X));
        Check.Same([0, 1, 2], mesh.Triangles.Order());
        foreach (var corner in ring) Check.Equal(PointLocation.Boundary, (await Client.ClassifyAsync("odd", corner)).Location);
    }

    public async Task APatchChangesOnlyWhatItSets()
    {
        await PutPond();
        var moved = await Client.PatchZoneAsync("pond", new ZoneDefinition { Transform = new ZoneTransform { Position = new(10, 0) } });
        Check.Equal((96.0, new ZonePoint(5, -5), "water"), (moved.Area, moved.Min, moved.Tags.Single()));
        Check.Equal(0, (await Client.PatchZoneAsync("pond", new ZoneDefinition { Tags = [] })).Tags.Count);
        Check.Equal(new ZonePoint(-5, -5), (await Client.PatchZoneAsync("pond", """{"transform":null}""")).Min);
    }

    public async Task AWriteOnAnOldRevisionIsRefused()
    {
        var old = (await PutPond()).Revision;
        var current = (await Client.PutZoneAsync("pond", Box(0, 0, 1, 1), ifRevision: old)).Revision;
        await Check.Fails(ErrorCodes.RevisionMismatch, () => Client.PutZoneAsync("pond", Box(0, 0, 2, 2), ifRevision: old));
        await Check.Fails(ErrorCodes.RevisionMismatch, () => Client.DeleteZoneAsync("pond", ifRevision: old));
        await Client.DeleteZoneAsync("pond", ifRevision: current);
        await Check.Fails(ErrorCodes.ZoneNotFound, () => Client.GetZoneAsync("pond"));
    }

    public async Task ListingFollowsPagesAndDeletingKeepsToItsWorld()
    {
        await Client.CreateZonesAsync(Enumerable.Range(0, 1001).Select(i => Box(i, 0, i + 1, 1, i % 2 == 0 ? "even" : "odd")));
        using var other = Client.InWorld(Client.World + "-other");
        await other.PutZoneAsync("kept", Box(0, 0, 1, 1, "odd"));
        Check.Equal(1001, (await Client.ListZonesAsync()).Select(zone => zone.Id).Distinct().Count());
        var world = (await Client.ListWorldsAsync()).Single(each => each.Name == Client.World);
        Check.Equal((1001, ZonePlane.XY, new ZonePoint(1001, 1)), (world.ZoneCount, world.Plane, world.Max));
        Check.Equal(500, await Client.DeleteTaggedAsync("odd"));
        Check.Equal(501, await Client.DeleteWorldAsync());
        Check.Equal(1, (await other.ListZonesAsync()).Count);
    }

    public async Task AFileIsImportedAndExported()
    {
        var file = Encoding.UTF8.GetBytes("POLYGON((0 0, 3 0, 0 3, 0 0))");
        var options = new ImportOptions { Source = "field.wkt", Tags = ["grass"], Prefix = "a-", DryRun = true };
        Check.Equal(4.5, (await Client.ImportAsync(file, options)).Zones.Single().Area);
        Check.Equal(0, (await Client.ListZonesAsync()).Count);
        var preview = await Client.ImportAsync(file, options);
        Check.Equal("created", preview.Changes.Single().Change);
        (options.DryRun, options.Plan) = (false, preview.Plan);
        var another = Encoding.UTF8.GetBytes("POLYGON((0 0, 4 0, 0 4, 0 0))");
        await Check.Fails("revision_mismatch", () => Client.ImportAsync(another, options));
        var id = (await Client.ImportAsync(file, options)).Zones.Single().Id;
        Check.True(id.StartsWith("a-", StringComparison.Ordinal));
        Check.True(System.Text.Encoding.UTF8.GetString(await Client.ExportAsync("grass")).StartsWith($"{{\"zones\":[\n{{\"id\":\"{id}\",", StringComparison.Ordinal));
    }

    public async Task AnImportNamesWhatItOverwritesAndSparesAnotherFileOfItsName()
    {
        var (field, cave) = ("POLYGON ((0 0, 3 0, 0 3))"u8.ToArray(), """{"id":"cave","circle":{"radius":1}}"""u8.ToArray());
        await Client.ImportAsync(field, new ImportOptions { Source = "level" });
        await Client.PatchZoneAsync("zone", new ZoneDefinition { Name = "Field" });
        Check.Equal("zone", (await Client.ImportAsync(field, new ImportOptions { Source = "level" })).Overwritten.Single());
        await Check.Fails("zone_exists", () => Client.ImportAsync(cave, new ImportOptions { Source = "level" }));
        var replaced = await Client.ImportAsync(cave, new ImportOptions { Source = "level", SameFile = true, Large = true });
        Check.Equal("zone", replaced.Deleted.Single());
    }

    public async Task ALevelIsImportedWithItsTiles()
    {
        var map = Encoding.UTF8.GetBytes("""
            <map width="3" height="1" tilewidth="10" tileheight="10"><tileset firstgid="1"/>
            <layer id="1" name="Collision"><data encoding="csv">1,0,0</data></layer>
            <layer id="2" name="Pond"><data encoding="csv">0,1,1</data></layer>
            <objectgroup><object id="1" name="Start" x="15" y="5"><point/></object></objectgroup></map>
            """);
        var result = await Client.ImportAsync(map, new ImportOptions { TileLayers = ["Pond"], Walkable = true, PointRadius = 0.5 });
        Check.Equal("Collision Pond Start walkable-extent walkable", string.Join(" ", result.Zones.Select(zone => zone.Id)));
        Check.Equal(200.0, result.Zones[^1].Area);
        var pond = result.TileLayers[1];
        Check.Equal(("Pond", "layer-2", 2L, false, true), (pond.Name, pond.SourceObject, pond.Tiles, pond.IsSolid, pond.IsImported));
        Check.Equal(0, result.Warnings.Count);
    }

    public async Task ErrorsAreTyped()
    {
        ZonePoint[] flatHole = [new(1, 1), new(2, 2)];
        var line = new ZoneDefinition { Shape = ZoneShape.Polygon([new(0, 0), new(9, 0), new(0, 9)], flatHole) };
        var error = await Check.Fails(ErrorCodes.InvalidGeometry, () => Client.PutZoneAsync("line", line));
        Check.Equal((422, "holes[0]", false, false), (error.Status, error.Field, error.IsTransient, error.MayHaveWritten));
        await PutPond();
        Check.True((await Check.Fails(ErrorCodes.ZoneNotFound, () => Client.SampleAsync("pnod"))).Message.Contains("pond"));

        using var reader = Connect(options => options.Key = Server.ReadKey);
        Check.Same([true], await reader.ContainsAsync("pond", [new ZonePoint(2, 2)]));
        await Check.Fails(ErrorCodes.Forbidden, () => reader.DeleteZoneAsync("pond"));
        using var stranger = Connect(options => options.Key = null);
        await Check.Fails(ErrorCodes.Unauthorized, () => stranger.ListWorldsAsync());
    }

    public async Task BadArgumentsAreNeverSent()
    {
        await Check.Throws<ArgumentException>(() => Client.ContainsAsync("pond", new ZonePoint(double.NaN, 0)));
        await Check.Throws<ArgumentException>(() => Client.PutZoneAsync("pond", new ZoneDefinition { PropertiesJson = """{},"priority":9""" }));
        await Check.Throws<ArgumentException>(() => Client.DeleteTaggedAsync(""));
        foreach (var id in new[] { "", ".", ".." }) await Check.Throws<ArgumentException>(() => Client.DeleteZoneAsync(id));
        await Check.Throws<ArgumentException>(() => Task.FromResult(new ZonekeeperClient("localhost:8080")));
        Check.Equal(0, Network.Requests.Count);
    }
}
