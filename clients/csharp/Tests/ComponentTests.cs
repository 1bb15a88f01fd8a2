using UnityEngine;
using UnityEngine.AI;
using Zonekeeper.Components;
using static Zonekeeper.Tests.Unity;

namespace Zonekeeper.Tests;

/// <summary>The Unity components, driven as the engine drives them, on stand-ins for its types.</summary>
internal sealed class ComponentTests : Scenario
{
    public async Task AColliderIsRegisteredInWorldCoordinates()
    {
        ZonekeeperConnection.Client = Client;
        var polygon = new PolygonCollider2D { offset = new(1, 0), Paths = { new Vector2[] { new(0, 0), new(4, 0), new(0, 2) } } };
        var pen = new ZoneCollider { name = "Pig pen (1)", Siblings = { polygon } };
        pen.transform.localScale = new(2, -1, 1);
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

    public async Task EachKindOfColliderHasTheOutlineThatItsSceneImportsTo()
    {
        ZonekeeperConnection.Client = Client;
        Vector2[] triangle = [new(0, 0), new(4, 0), new(0, 2.5f)];
        const string Triangle = "    m_Paths:\n    - - {x: 0, y: 0}\n      - {x: 4, y: 0}\n      - {x: 0, y: 2.5}";
        const string Flat = "  m_Offset: {x: 0.1, y: -1}\n", Solid = "  m_Center: {x: 0.1, y: -1, z: 2}\n";
        var (offset, center) = (new Vector2(0.1f, -1), new Vector3(0.1f, -1, 2));
        (Component Collider, string Saved)[] kinds =
        [
            (new PolygonCollider2D { offset = offset, Paths = { triangle } }, Flat + "  m_Points:\n" + Triangle),
            (new CompositeCollider2D { offset = offset, Paths = { triangle } }, Flat + "  m_CompositePaths:\n" + Triangle),
            (new BoxCollider2D { offset = offset, size = new(2, 3), edgeRadius = 0.3f }, Flat + "  m_Size: {x: 2, y: 3}\n  m_EdgeRadius: 0.3"),
            (new CircleCollider2D { offset = offset, radius = 1.7f }, Flat + "  m_Radius: 1.7"),
            (new CapsuleCollider2D { offset = offset, size = new(5, 1), direction = CapsuleDirection2D.Horizontal }, Flat + "  m_Size: {x: 5, y: 1}\n  m_Direction: 1"),
            (new BoxCollider { center = center, size = new(2, 3, 4) }, Solid + "  m_Size: {x: 2, y: 3, z: 4}"),
            (new SphereCollider { center = center, radius = 1.7f }, Solid + "  m_Radius: 1.7"),
            (new CapsuleCollider { center = center, radius = 0.5f, height = 9, direction = 2 }, Solid + "  m_Radius: 0.5\n  m_Height: 9\n  m_Direction: 2"),
            (new CharacterController { center = center, radius = 0.5f, height = 9 }, Solid + "  m_Radius: 0.5\n  m_Height: 9"),
        ];
        foreach (var (collider, saved) in kinds)
        {
            var pen = new ZoneCollider { name = "Pen", Siblings = { collider } };
            (pen.transform.localPosition, pen.transform.localRotation, pen.transform.localScale) = (new(1.5f, 2, 3), new(0, 0, 0.28f, 0.96f), new(-1, 2, 1));
            pen.transform.parent = new() { localPosition = new(10, 0, 0), localRotation = new(0, 0, -0.6f, 0.8f), localScale = new(3, 1, 0.5f) };
            await NextBounds(pen);
            var imported = Client.InWorld(Client.World + ":" + collider.GetType().Name);
            await imported.ImportAsync(System.Text.Encoding.UTF8.GetBytes($$"""
                %YAML 1.1
                %TAG !u! tag:unity3d.com,2011:
                --- !u!1 &10
                GameObject:
                  m_Name: Farm
                --- !u!4 &11
                Transform:
                  m_GameObject: {fileID: 10}
                  m_LocalRotation: {x: 0, y: 0, z: -0.6, w: 0.8}
                  m_LocalPosition: {x: 10, y: 0, z: 0}
                  m_LocalScale: {x: 3, y: 1, z: 0.5}
                  m_Father: {fileID: 0}
                --- !u!1 &20
                GameObject:
                  m_Name: Pen
                --- !u!4 &21
                Transform:
                  m_GameObject: {fileID: 20}
                  m_LocalRotation: {x: 0, y: 0, z: 0.28, w: 0.96}
                  m_LocalPosition: {x: 1.5, y: 2, z: 3}
                  m_LocalScale: {x: -1, y: 2, z: 1}
                  m_Father: {fileID: 11}
                --- !u!60 &22
                {{collider.GetType().Name}}:
                  m_GameObject: {fileID: 20}
                {{saved}}

                """));
            Check.Same((await imported.GetMeshAsync("Pen")).Vertices, (await Client.GetMeshAsync("Pen")).Vertices);
            var above = new ZonePoint(0, 100, 0);
            Check.Equal((await imported.NearestAsync("Pen", above)).Point, (await Client.NearestAsync("Pen", above)).Point);
            Send(pen, "OnApplicationQuit");
            await Client.DeleteWorldAsync();
        }
    }

    public async Task TheCollidersOfOneObjectAreOneZoneAndNoneIsAWarning()
    {
        Play();
        ZonekeeperConnection.Client = Client;
        var pen = new ZoneCollider { name = "Pen" };
        Check.True(Send(pen, "Update") && Send(pen, "Update"));
        Check.Equal(1, Debug.Warnings.Count);

        pen.Siblings.Add(new BoxCollider2D { size = new(2, 2) });
        pen.Siblings.Add(new BoxCollider2D { size = new(2, 2), offset = new(1, 0) });
        pen.Siblings.Add(new CircleCollider2D { radius = 9, enabled = false });
        await NextBounds(pen);
        Check.Equal(6, (await Client.GetZoneAsync("Pen")).Area);
        Send(pen, "OnApplicationQuit");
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
        var goat = new ZoneWanderer { Zone = "hill" };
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

        Play();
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

    private async Task<(ZonePoint, ZonePoint)> NextBounds(PublishedZone component)
    {
        var revision = Client.Revision;
        await Check.Frames(() => Send(component, "Update") && Client.Revision > revision);
        var zone = (await Client.ListZonesAsync()).Single();
        return (zone.Min, zone.Max);
    }
}
