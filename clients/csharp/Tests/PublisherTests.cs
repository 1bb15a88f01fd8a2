namespace Zonekeeper.Tests;

/// <summary>A published zone is there for as long as any game server publishes it.</summary>
internal sealed class PublisherTests : Scenario
{
    public async Task AZoneThatAnotherGameServerWithdrawsComesBack()
    {
        using var other = Connect(_ => { });
        using var staying = await Published(Client);
        using var leaving = await Published(other);
        await leaving.WithdrawAsync();
        await Update(staying, () => Client.Revision > other.Revision);
        Check.Equal(4, (await other.GetZoneAsync("Pond")).Area);
    }

    public async Task AZoneComesBackWhenAMemoryStoreRestarts()
    {
        using var server = await Server.StartAsync();
        using var client = Connect(_ => { }, server.Url);
        await client.PutZoneAsync("barn", Box(5, 5, 6, 6));
        using var publisher = await Published(client);
        await server.RestartAsync();
        await Update(publisher, () => client.Revision == 1);
        Check.Same(["Pond"], (await client.ListZonesAsync()).Select(zone => zone.Id));
    }

    public async Task AZoneWaitsForItsMatchToBeCopiedAgain()
    {
        await Client.PutZoneAsync("barn", Box(5, 5, 6, 6));
        var match = Client.InWorld(Client.World + ":match");
        await match.CopyFromAsync(Client.World);
        using var publisher = await Published(match);
        await match.DeleteWorldAsync();
        await Update(publisher, () => publisher.LastError is ZonekeeperException { Code: ErrorCodes.WorldNotFound });

        await match.CopyFromAsync(Client.World);
        await Update(publisher, () => publisher.IsPublished);
        Check.Same(["Pond", "barn"], (await match.ListZonesAsync()).Select(zone => zone.Id));
    }

    private static async Task<ZonePublisher> Published(ZonekeeperClient client)
    {
        var publisher = new ZonePublisher(client, "Pond");
        publisher.Publish(Box(0, 0, 2, 2));
        await Update(publisher, () => publisher.IsPublished);
        return publisher;
    }

    private static Task Update(ZonePublisher publisher, Func<bool> until) => Check.Frames(() =>
    {
        publisher.Update();
        return until();
    });
}
