#nullable enable
using UnityEngine;
using Zonekeeper.Components;

namespace Zonekeeper.Examples
{
    /// <summary>
    /// Add this to an object in a new scene, and press Play. Ducks keep to a pond, and cats keep out of it, with no server. All
    /// that it builds can as well be made in the editor.
    /// </summary>
    public sealed class DucksAndCats : MonoBehaviour
    {
        private void Awake()
        {
            ZonekeeperConnection.Use(ZoneSource.Local);
            gameObject.AddComponent<ZoneGizmos>();

            Ground("farm", PrimitiveType.Cube, new Vector3(0, 0, 4), new Vector3(16, 0.1f, 14), Color.green);
            Ground("porch", PrimitiveType.Cube, new Vector3(-5, 0, 4), new Vector3(5, 0.2f, 12), Color.gray);
            Ground("pond", PrimitiveType.Sphere, new Vector3(2, 0, 4), new Vector3(7, 0.3f, 7), Color.blue, "water");

            Flock("Duck", Color.yellow, count: 8, speed: 0.7f, "pond");
            var cats = Flock("Cat", Color.black, count: 3, speed: 2, "farm", "water");
            cats.Spawned += cat => cat.AddComponent<ZoneSensor>().Entered.AddListener(zone => Debug.Log($"A cat is on the {zone}"));
        }

        /// <summary>A primitive comes with a collider, which becomes the zone that has its name.</summary>
        private static void Ground(string name, PrimitiveType shape, Vector3 position, Vector3 scale, Color color, params string[] tags)
        {
            var ground = Primitive(name, shape, scale, color);
            ground.transform.position = position;
            ground.AddComponent<ZoneCollider>().Tags = tags;
        }

        private ZoneSpawner Flock(string name, Color color, int count, float speed, string zone, params string[] excludeTags)
        {
            var animal = Primitive(name, PrimitiveType.Sphere, new Vector3(0.5f, 0.5f, 0.5f), color);
            animal.SetActive(false);
            var wanderer = animal.AddComponent<ZoneWanderer>();
            (wanderer.Zone, wanderer.Speed, wanderer.ExcludeTags) = (zone, speed, excludeTags);

            var spawner = gameObject.AddComponent<ZoneSpawner>();
            (spawner.Prefab, spawner.Count, spawner.Zone, spawner.ExcludeTags) = (animal, count, zone, excludeTags);
            return spawner;
        }

        private static GameObject Primitive(string name, PrimitiveType shape, Vector3 scale, Color color)
        {
            var made = GameObject.CreatePrimitive(shape);
            made.name = name;
            made.transform.localScale = scale;
            made.GetComponent<Renderer>().material.color = color;
            return made;
        }
    }
}
