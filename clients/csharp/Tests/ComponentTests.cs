using System.Reflection;
using UnityEngine;
using UnityEngine.AI;
using Zonekeeper.Components;
using Matrix = System.Numerics.Matrix4x4;

namespace Zonekeeper.Tests;

/// <summary>The Unity components, driven as the engine drives them, on stand-ins for its types.</summary>
internal sealed class ComponentTests : Scenario
{
    private const BindingFlags Private = BindingFlags.Instance | BindingFlags.NonPublic;

    public async Task AColliderIsRegisteredInWorldCoordinates()
    {
        ZonekeeperConnection.Client = Client;
        var polygon = new PolygonCollider2D { offset = new(1, 0), Paths = { new Vector2[] { new(0, 0), new(4, 0), new(0, 2) } } };
        var pen = new ZoneCollider { name = "Pig pen (1)", Siblings = { polygon } };
        pen.transform.Basis = Matrix.CreateScale(2, -1, 1);
        pen.transform.position = new(10.5f, 20, 3);

        Check.Equal((new ZonePoint(12.5, 18), new ZonePoint(20.5, 20)), await NextBounds(pen));
        pen.transform.position = new(0, 0, 0);
        Check.Equal((new ZonePoint(2, -2), new ZonePoint(10, 0)), await NextBounds(pen));
        Check.Equal("Pig pen (1)", (await Client.GetZoneAsync("Pig-pen-1")).Name);

        var revision = Client.Revision;
        Send(pen, "OnDisable");
        await Check.Frames(() => Client.Revision > revision);
        Check.Equal(0, (await Client.ListZonesAsync()).Count);
    }

    public async Task TheBakedNavMeshIsRegisteredWithItsFloors()
    {
        ZonekeeperConnection.Client = Client;
        var ground = new ZoneNavMesh { name = "Ground" };
        NavMesh.Baked = new NavMeshTriangulation { vertices = [], indices = [] };
        Send(ground, "Update");
        Vector3[] decks = [new(0, 0, 0), new(0, 0, 4), new(6, 0, 0), new(0, 3, 0), new(0, 3, 4), new(6, 3, 0)];
        NavMesh.Baked = new NavMeshTriangulation { vertices = decks, indices = [0, 1, 2, 3, 4, 5] };

        Check.Equal((ZonePoint.XZ(0, 0), ZonePoint.XZ(6, 4)), await NextBounds(ground));
        Check.Equal(24, (await Client.GetZoneAsync("Ground")).Area);
        Check.Equal(new ZonePoint(1, 3, 1), (await Client.NearestAsync("Ground", new(1, 2.5, 1))).Point);
        await Check.Fails(ErrorCodes.NeedsHeight, () => Client.PathAsync("Ground", ZonePoint.XZ(1, 1), new(2, 0, 1)));
        Send(ground, "OnApplicationQuit");

        await Client.PatchZoneAsync("Ground", new ZoneDefinition { MinHeight = 0, MaxHeight = 1, HeightIsRelative = true });
        Check.True(await Client.ContainsAsync("Ground", new ZonePoint(1, 3.5, 1)));
        Check.True(!await Client.ContainsAsync("Ground", new ZonePoint(1, 2, 1)));
    }

    public async Task AnObjectWaitsForItsZoneThenWandersIntoIt()
    {
        ZonekeeperConnection.Client = Client;
        Debug.Warnings.Clear();
        var goat = new ZoneWanderer();
        typeof(ZoneWanderer).GetField("zone", Private)!.SetValue(goat, "hill");
        goat.transform.position = new(-3, 1.5f, 12);
        await Check.Frames(() => Send(goat, "Update") && !Debug.Warnings.IsEmpty);

        await Client.PutZoneAsync("hill", new ZoneDefinition { Plane = ZonePlane.XZ, Shape = ZoneShape.Rect(ZonePoint.XZ(0, 10), ZonePoint.XZ(4, 14)) });
        await Check.Frames(() => Send(goat, "Update") && goat.IsWalking && goat.transform.position.x > 0.25f && goat.transform.position.z != 12);
        Check.True(goat.transform.position is { x: < 4, y: 1.5f, z: > 10 and < 14 });
        Send(goat, "OnDisable");
    }

    public async Task AZoneOutlivesTheReloadOfItsScene()
    {
        ZonekeeperConnection.Client = Client;
        var old = Pen(4);
        await NextBounds(old);

        // The old collider's delete fails once, and its retry is slow.
        var release = new TaskCompletionSource();
        Network.Next(Network.Overloaded(), Network.HoldUntil(release.Task));
        Send(old, "OnDisable");
        using var reloaded = Connect(_ => { });
        ZonekeeperConnection.Client = reloaded;
        var next = Pen(4);
        await Check.Frames(() => Send(next, "Update") && Network.Requests.Count >= 2);
        Check.True(Send(next, "Update") && Network.Requests.All(request => request.Method == HttpMethod.Delete));

        release.SetResult();
        await Check.Frames(() => Send(next, "Update") && reloaded.Revision > Client.Revision);
        Check.Equal(1, (await reloaded.ListZonesAsync()).Count);
        var revision = reloaded.Revision;
        Send(next, "OnDisable");
        await Check.Frames(() => reloaded.Revision > revision);
    }

    public async Task AZoneOfTwoObjectsWithOneNameLastsUntilBothAreDisabled()
    {
        ZonekeeperConnection.Client = Client;
        var (first, second) = (Pen(4), Pen(6));
        await NextBounds(first);
        Check.Equal(6, (await NextBounds(second)).Item2.X);

        Network.Next();
        Send(first, "Update");
        Send(second, "OnDisable");
        Check.Equal(4, (await NextBounds(first)).Item2.X);
        Check.True(Network.Requests.All(request => request.Method != HttpMethod.Delete));

        var revision = Client.Revision;
        Send(first, "OnDisable");
        await Check.Frames(() => Client.Revision > revision);
        Check.Equal(0, (await Client.ListZonesAsync()).Count);
    }

    public async Task QuittingLeavesTheZoneToTheOtherGameServers()
    {
        ZonekeeperConnection.Client = Client;
        var pen = Pen(4);
        await NextBounds(pen);
        Network.Next();
        Send(pen, "OnApplicationQuit");
        Send(pen, "OnDisable");

        // The next collider's put would wait for any delete.
        var next = Pen(6);
        await NextBounds(next);
        Check.Same([HttpMethod.Put], Network.Writes);
        Send(next, "OnApplicationQuit");
    }

    public async Task AColliderPutsBackAZoneThatHasVanished()
    {
        ZonekeeperConnection.Client = Client;
        var pen = Pen(4);
        await NextBounds(pen);
        await Client.DeleteZoneAsync("Pen");
        Check.Equal(4, (await NextBounds(pen)).Item2.X);
        Send(pen, "OnApplicationQuit");
    }

    public async Task EachPlayStartsAfreshWithDomainReloadOff()
    {
        var lastPlay = Connect(_ => { });
        ZonekeeperConnection.Client = lastPlay;
        var stale = Pen(4);
        await Check.Frames(() => Send(stale, "Update") && lastPlay.Revision > 0);
        lastPlay.Dispose();

        var onPlay = typeof(ZonekeeperConnection).GetMethods(BindingFlags.Static | BindingFlags.NonPublic)
            .Single(method => method.IsDefined(typeof(RuntimeInitializeOnLoadMethodAttribute)));
        onPlay.Invoke(null, null);
        Check.True(ZonekeeperConnection.Client != lastPlay);

        // A claim left from the last Play would keep the zone from being deleted.
        ZonekeeperConnection.Client = Client;
        var pen = Pen(6);
        await NextBounds(pen);
        var revision = Client.Revision;
        Send(pen, "OnDisable");
        await Check.Frames(() => Client.Revision > revision);
    }

    private static ZoneCollider Pen(float width) =>
        new() { name = "Pen", Siblings = { new PolygonCollider2D { Paths = { new Vector2[] { new(0, 0), new(width, 0), new(0, 2) } } } } };

    private static bool Send(MonoBehaviour component, string message)
    {
        Time.unscaledTime += Time.deltaTime = 0.25f;
        component.GetType().GetMethod(message, Private)!.Invoke(component, null);
        return true;
    }

    private async Task<(ZonePoint, ZonePoint)> NextBounds(PublishedZone component)
    {
        var revision = Client.Revision;
        await Check.Frames(() => Send(component, "Update") && Client.Revision > revision);
        var zone = (await Client.ListZonesAsync()).Single();
        return (zone.Min, zone.Max);
    }
}
