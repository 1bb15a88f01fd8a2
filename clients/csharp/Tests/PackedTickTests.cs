namespace Zonekeeper.Tests;

/// <summary>Points and moves travel packed where they can, and a caller cannot tell.</summary>
internal sealed class PackedTickTests : Scenario
{
    private IEnumerable<bool> WerePacked => Network.Requests.Select(request => request.RequestUri!.Query.Contains("format=binary"));

    public async Task MovesOfEveryKindArePacked()
    {
        await PutPond();
        await Client.PutZoneAsync("fence", Box(7, -9, 7.001, 9));
        Move[] moves =
        [
            new() { From = new(2, 2), To = new(9, 2), Zones = ["pond", "say \"gone\"\n"] },
            new() { From = new(2, 2), To = new(3, 3) },
            new() { From = new(2, 2), To = new(3, 3), Zones = [] },
            new() { To = new(3, 3) },
            new() { To = new(5.25, 0), Zones = ["pond"] },
        ];
        string[] expected = ["||pond,say \"gone\"\n|fence", "pond|||", "pond|pond||", "pond|pond||", "pond|||"];
        var options = new TransitionOptions { ExitMargin = 0.5 };
        Network.Next();
        Check.Same(expected, (await Client.TransitionsAsync(moves, options)).Select(Describe));
        // A point with other axes than the rest needs JSON.
        moves[3].To = new(3, 3, 1);
        Check.Same(expected, (await Client.TransitionsAsync(moves, options)).Select(Describe));
        Check.Same([true, false], WerePacked);
    }

    public async Task PackedPointsKeepTheirAxesAndTheirWarnings()
    {
        var shape = ZoneShape.Rect(ZonePoint.XZ(0, 10), ZonePoint.XZ(4, 14));
        await Client.PutZoneAsync("floor", new ZoneDefinition { Shape = shape, Plane = ZonePlane.XZ, MinHeight = 2.5, MaxHeight = 4 });
        var warnings = new List<string>();
        using var client = Connect(options => options.OnWarning = warnings.Add);
        Network.Next();
        Check.Same([1, 0], (await client.LocateAsync([ZonePoint.XZ(1, 11), ZonePoint.XZ(11, 1)])).Select(result => result.Zones.Count));
        Check.Same([1, 0], (await client.LocateAsync([new(1, 3, 11), new(1, 5, 11)])).Select(result => result.Zones.Count));
        Check.Equal("points[0].z", (await Check.Fails(ErrorCodes.InvalidRequest, () => client.LocateAsync([new(1, 11)]))).Field);
        await client.LocateAsync([new(1, 3, 11)], new LocateOptions { Tags = ["lava"] });
        Check.Same(["no zone has the tag \"lava\""], warnings);
        Check.Same([true, true, true, true], WerePacked);
        Check.Same([], (await client.LocateAsync([new(1, 3, 11)], new LocateOptions { Tags = [""] }))[0].Zones);
        await Check.Throws<ArgumentException>(() => client.LocateAsync([new(1, double.NaN, 11)]));
    }

    public async Task APackedReplyFromElsewhereIsAnError()
    {
        foreach (var body in new[] { "", "<h1>Welcome</h1>", "\u0001\0\0\0\u0007\0\0\0{\"ids\":[]}" })
        {
            Network.Next(Network.Answer(200, body));
            await Check.Fails(ErrorCodes.InvalidReply, () => Client.LocateAsync([new(2, 2)]));
        }
    }

    private static string Describe(Transition result) =>
        string.Join("|", new[] { result.Zones, result.Entered, result.Left, result.Crossed }.Select(zones => string.Join(",", zones)));
}
