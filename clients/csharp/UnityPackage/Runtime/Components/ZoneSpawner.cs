#nullable enable
using System;
using System.Collections.Generic;
using UnityEngine;

namespace Zonekeeper.Components
{
    /// <summary>Keeps a number of copies of a prefab alive, each made at a random place in a zone.</summary>
    public sealed class ZoneSpawner : ZoneUser
    {
        private readonly List<GameObject> alive = new();

        [SerializeField, Tooltip("What to make.")]
        private GameObject? prefab;

        [SerializeField, Min(0), Tooltip("How many to keep alive.")]
        private int count = 5;

        [SerializeField, Min(0), Tooltip("Seconds until one that was destroyed is replaced.")]
        private float respawnDelay = 5;

        [SerializeField, Min(0), Tooltip("How far apart those that are made together are.")]
        private float spacing = 0.5f;

        /// <summary>When each of those that were destroyed is due again, soonest first.</summary>
        private readonly Queue<float> respawnTimes = new();
        private SampleBuffer? places;

        /// <summary>One has been made.</summary>
        public event Action<GameObject>? Spawned;

        /// <summary>What to make.</summary>
        public GameObject? Prefab
        {
            get => prefab;
            set => prefab = value;
        }

        /// <summary>How many to keep alive.</summary>
        public int Count
        {
            get => count;
            set => count = value;
        }

        /// <summary>Those that it has made, and that have not been destroyed.</summary>
        public IReadOnlyList<GameObject> Alive => alive;

        private void Update()
        {
            for (var gone = alive.RemoveAll(made => made == null); gone > 0; gone--) respawnTimes.Enqueue(Time.time + respawnDelay);
            while (respawnTimes.Count > 0 && respawnTimes.Peek() <= Time.time) respawnTimes.Dequeue();
            while (prefab != null && alive.Count + respawnTimes.Count < count)
            {
                places ??= NewBuffer();
                if (!places.TryTake(out var place)) return;
                var made = Instantiate(prefab, place.ToVector3(transform.position), prefab.transform.rotation);
                made.SetActive(true);
                alive.Add(made);
                Spawned?.Invoke(made);
            }
            // A buffer that waits goes on asking, to keep its points fresh.
            DropBuffer();
        }

        private void OnDisable() => DropBuffer();

        private void DropBuffer()
        {
            places?.Dispose();
            places = null;
        }

        private SampleBuffer NewBuffer()
        {
            var options = InArea(new SampleOptions { MinDistance = spacing });
            var made = new SampleBuffer(Client, Zone, count, options);
            made.Failed += error => Debug.LogWarning($"Spawning in {Zone}: {error.Message}", this);
            return made;
        }
    }
}
