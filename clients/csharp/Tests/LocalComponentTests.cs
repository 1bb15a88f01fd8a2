using UnityEngine;
using Zonekeeper.Components;
using Zonekeeper.Examples;
using static Zonekeeper.Tests.Unity;

namespace Zonekeeper.Tests;

/// <summary>The Unity components with no server, on stand-ins for Unity's types.</summary>
internal sealed class LocalComponentTests : Scenario
{
    public async Task TheSampleKeepsDucksOnThePondAndCatsOffIt()
    {
        Play();
        Send(new GameObject().AddComponent<DucksAndCats>(), "Awake");
        static Vector3[] Where(string name) => GameObject.All.Where(it => it.name == name + "(Clone)").Select(it => it.transform.position).ToArray();
        static double FromPond(Vector3 at) => Hypot(at.x - 2, at.z - 4);
        var frames = 0;
        await Check.Frames(() =>
        {
            Frame();
            Check.True(Where("Duck").All(at => FromPond(at) < 3.26) && Where("Cat").All(at => FromPond(at) > 3.74));
            return ++frames > 200 && Debug.Messages.Contains("A cat is on the porch");
        });
        Check.Equal((8, 3), (Where("Duck").Length, Where("Cat").Length));
        Check.Same([], Debug.Warnings);

        // Two boxes and a circle.
        await Check.Frames(() =>
        {
            Gizmos.Lines.Clear();
            Broadcast("OnDrawGizmos");
            return Gizmos.Lines.Count == 4 + 4 + 128;
        });
        Check.True(Gizmos.Lines.Count(line => Math.Abs(FromPond(line.From) - 3.5) < 1e-5 && Math.Abs(FromPond(line.To) - 3.5) < 1e-5) == 128);
        Broadcast("OnDisable");
        await Check.Frames(() => ZonekeeperConnection.Local!.ListZones().Count == 0);
    }

    public async Task ASpawnerReplacesTheDeadAfterItsDelayAndASensorPairsItsEvents()
    {
        Play();
        var export = new TextAsset("""{"zones": [{"id": "pen", "world": "farm", "rect": {"min": [0, 0], "max": [9, 9]}}]}""");
        var settings = new GameObject().AddComponent<ZonekeeperSettings>().With("world", "farm").With("export", export);
        Send(settings, "Awake");
        var zones = ZonekeeperConnection.Local!;
        Send(settings, "Awake");
        Check.True(zones == ZonekeeperConnection.Local);

        var spawner = new GameObject().AddComponent<ZoneSpawner>();
        (spawner.Prefab, spawner.Zone, spawner.Count) = (new GameObject(), "pen", 4);
        await Check.Frames(() => Frame() && spawner.Alive.Count == 4);
        Check.True(spawner.Alive.All(pig => zones.Contains("pen", pig.transform.position.ToZonePoint())));
        UnityEngine.Object.Destroy(spawner.Alive[0]);
        var diedAt = Time.time;
        await Check.Frames(() => Frame() && spawner.Alive.Count == 4);
        Check.Near(5.5, Time.time - diedAt, 0.5);

        var (sensor, events) = (spawner.Alive[0].AddComponent<ZoneSensor>(), new List<string>());
        sensor.Entered.AddListener(zone => events.Add(">" + zone));
        sensor.Left.AddListener(zone => events.Add("<" + zone));
        await Check.Frames(() => Frame() && sensor.Zones.Count == 1);
        sensor.transform.position = new(20, 5, 0);
        await Check.Frames(() => Frame() && sensor.Zones.Count == 0);
        sensor.transform.position = new(5, 5, 0);
        await Check.Frames(() => Frame() && sensor.Zones.Count == 1);
        Send(sensor, "OnDisable");
        Check.Same([">pen", "<pen", ">pen", "<pen"], events);
    }

    public async Task AnAnimalOnAMirrorWalksOnWhileTheServerIsAway()
    {
        using var server = await Server.StartAsync();
        Play();
        Environment.SetEnvironmentVariable("ZONEKEEPER_URL", server.Url);
        Environment.SetEnvironmentVariable("ZONEKEEPER_KEY", Server.WriteKey);
        Send(new GameObject().AddComponent<ZonekeeperSettings>().With("source", ZoneSource.Mirror), "Awake");
        var (pen, pig) = (new GameObject { name = "pen" }, new GameObject().AddComponent<ZoneWanderer>());
        pen.Attach(new CircleCollider2D { radius = 4 });
        pen.AddComponent<ZoneCollider>();
        (pig.Zone, pig.Speed) = ("pen", 2);
        var mirror = ZonekeeperConnection.Local!;
        await Check.Frames(() => Frame() && pig.IsWalking && mirror.Revision > 0);

        await server.RestartAsync(meanwhile: () =>
        {
            var places = new HashSet<Vector3>();
            return Check.Frames(() => Frame() && places.Add(pig.transform.position) && places.Count > 30 && !mirror.IsConnected);
        });
        // The restarted store is empty, and the collider puts its zone back.
        await Check.Frames(() => Frame() && mirror.IsConnected && mirror.ListZones().Count == 1);
        Play();
    }
}
