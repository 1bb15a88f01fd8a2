namespace Zonekeeper.Tests;

internal sealed class GroundTests : Scenario
{
    public async Task AComposedZoneFollowsItsParts()
    {
        await Client.PutZoneAsync("field", Box(0, 0, 30, 20, "land"));
        await Client.PutZoneAsync("river", Box(14, 0, 16, 20, "water"));
        await Client.PutZoneAsync("bridge", Box(14.25, 9, 17, 11));
        ComposeStep[] steps = [ComposeStep.AddTag("land"), ComposeStep.SubtractTag("water"), ComposeStep.Add("bridge")];
        var dry = await Client.PutZoneAsync("dry", new ZoneDefinition { Shape = ZoneShape.Composed(steps, weld: 0.5) });
        Check.True(dry.IsComposed && !(await Client.GetZoneAsync("field")).IsComposed);
        Check.True((await Client.PathAsync("dry", new(2, 2), new(28, 2))).Found);

        await Client.DeleteZoneAsync("bridge");
        Check.True(!(await Client.PathAsync("dry", new(2, 2), new(28, 2))).Found);
        Check.True((await Client.GetZoneAsync("dry")).Warnings.Single().Contains("bridge", StringComparison.Ordinal));

        steps = [ComposeStep.Add("field"), ComposeStep.Subtract("dry"), ComposeStep.Intersect("field"), ComposeStep.IntersectTag("water")];
        Check.Equal(40, (await Client.PutZoneAsync("wet", new ZoneDefinition { Shape = ZoneShape.Composed(steps) })).Area);
    }

    public async Task TilesMakeAZone()
    {
        string[] rows = ["####.", "#..##", "#####"];
        Check.Equal(3, (await Client.PutZoneAsync("cave", new ZoneDefinition { Shape = ZoneShape.Tiles(rows, 0.5) })).Area);
        var wide = await Client.PutZoneAsync("cave", new ZoneDefinition { Shape = ZoneShape.Tiles(rows, new ZonePoint(2, 1)) });
        Check.Equal(new ZonePoint(10, 3), wide.Max);
    }

    public async Task ContainsAndTheMeshTakeAnAllowedArea()
    {
        await PutPond();
        await Client.PutZoneAsync("rock", Box(2, 2, 3, 3));
        var area = new AreaOptions { Margin = 0.25, Exclude = ["rock"], Precision = Precision.F32 };
        Check.True(await Client.ContainsAsync("pond", new ZonePoint(4.9, 0), default));
        Check.True(!await Client.ContainsAsync("pond", new ZonePoint(4.9, 0), area));
        Check.Same([true, false], await Client.ContainsAsync("pond", [new(4.5, 0), new(2.5, 2.5)], area));
        Check.Equal(3, (await Client.GetMeshAsync("pond", area)).Rings.Count);
    }

    public async Task ATagThatMatchesNothingIsWarnedOf()
    {
        await PutPond();
        var warnings = new List<string>();
        using var client = Connect(options => options.OnWarning = warnings.Add);
        await client.PutZoneAsync("void", new ZoneDefinition { Shape = ZoneShape.Composed([ComposeStep.AddTag("lava")]) });
        await client.LocateAsync(new ZonePoint(3, 3), new LocateOptions { Tags = ["water"] });
        await client.InWorld(client.World).LocateAsync(new ZonePoint(3, 3), new LocateOptions { Tags = ["watr"] });
        Check.Same(["no zone has the tag \"watr\"; did you mean \"water\"?"], warnings);
    }
}
