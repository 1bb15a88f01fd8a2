namespace Zonekeeper.Tests;

internal sealed class WorldTests : Scenario
{
    public async Task AMatchIsCopiedKeptAliveAndLeftToExpire()
    {
        await PutPond();
        var match = Client.InWorld(Client.World + ":match");
        var started = await match.CopyFromAsync(Client.World, TimeSpan.FromMinutes(2));
        Check.Equal(Client.World, started.CopyOf);
        Check.Near(120, (started.ExpiresAt!.Value - DateTimeOffset.UtcNow).TotalSeconds, within: 60);

        await match.PutZoneAsync("fire", Box(0, 0, 1, 1));
        var renewed = await match.CopyFromAsync(Client.World, TimeSpan.FromMinutes(10.5));
        Check.True(renewed.ZoneCount == 2 && renewed.ExpiresAt > started.ExpiresAt);
        var original = await Client.GetWorldAsync();
        Check.True(original is { ZoneCount: 1, CopyOf: null, ExpiresAt: null });
        await Check.Fails(ErrorCodes.WorldExists, () => Client.CopyFromAsync(match.World));

        Check.Equal(null, (await match.SetTimeToLiveAsync(TimeSpan.Zero)).ExpiresAt);
        var last = await match.GetChangesAsync();
        await match.SetTimeToLiveAsync(TimeSpan.FromMilliseconds(1.5));
        var end = await match.GetChangesAsync(last.Cursor, Check.Patience);
        Check.True(end is { IsReset: true, Put.Count: 0 });
        // A follower may hear of a commit just before queries see it.
        match.RequireRevision(end.Revision);
        await Check.Fails(ErrorCodes.WorldNotFound, () => match.GetWorldAsync());
    }

    public async Task ManyZonesMoveInOneWriteWhichAFollowerSees()
    {
        foreach (var id in new[] { "boat", "raft", "buoy" }) await Client.PutZoneAsync(id, Box(0, 0, 1, 1));
        var whole = await Client.GetChangesAsync();
        Check.True(whole is { IsReset: true, Put.Count: 3 });

        static ZoneDefinition Moved(string id, double x) => new() { Id = id, Transform = new() { Position = new(x, 0) } };
        var refusal = await Check.Fails(ErrorCodes.ZoneNotFound, () => Client.PatchZonesAsync([Moved("boat", 9), Moved("ark", 9)]));
        Check.Equal("zones[1].id", refusal.Field);
        Check.Equal(2L, await Client.PatchZonesAsync([Moved("boat", 10.5), Moved("raft", -20.5)]));
        Check.Near(-20.5, (await Client.GetZoneAsync("raft")).Min.X);

        await Client.DeleteZoneAsync("buoy");
        var changes = await Client.GetChangesAsync(whole.Cursor, TimeSpan.FromSeconds(0.5));
        Check.Same(["boat", "raft"], changes.Put.Select(zone => zone.Id));
        Check.Same(["buoy"], changes.Deleted);
        Check.Equal(Client.Revision, changes.Revision);
    }
}
