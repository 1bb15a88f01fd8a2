#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Zonekeeper.Components
{
    /// <summary>
    /// The components that publish one zone, such as a collider and its successor in a reloaded scene. Their writes go
    /// through one publisher, so that an old component's delete cannot overtake a new one's put.
    /// </summary>
    internal sealed class ZoneClaims : IDisposable
    {
        private static readonly Dictionary<(string World, string Zone), ZoneClaims> ByZone = new();

        private readonly (string World, string Zone) key;
        private readonly List<PublishedZone> owners = new();
        private ZonekeeperClient? connection;
        private ZonePublisher? publisher;
        private Task withdrawal = Task.CompletedTask;

        private ZoneClaims((string, string) key) => this.key = key;

        /// <summary>The component whose shape the zone has: the last to claim it.</summary>
        public PublishedZone? Owner => owners.Count > 0 ? owners[owners.Count - 1] : null;

        public static ZoneClaims Claim(PublishedZone owner, string world, string zone)
        {
            var key = (ZonekeeperConnection.In(world).World, zone);
            lock (ByZone)
            {
                if (!ByZone.TryGetValue(key, out var claims)) ByZone[key] = claims = new ZoneClaims(key);
                claims.owners.Add(owner);
                return claims;
            }
        }

        /// <summary>Forgets every claim, and deletes no zone.</summary>
        public static void ForgetAll()
        {
            lock (ByZone)
            {
                foreach (var claims in ByZone.Values.ToArray()) claims.Dispose();
            }
        }

        /// <summary>Null while the zone is being deleted.</summary>
        public ZonePublisher? Publisher()
        {
            if (!withdrawal.IsCompleted) return null;
            // A reloaded scene may have set another client.
            if (publisher == null || connection != ZonekeeperConnection.Client)
            {
                publisher?.Dispose();
                connection = ZonekeeperConnection.Client;
                publisher = new ZonePublisher(connection.InWorld(key.World), key.Zone);
                publisher.Failed += error => Owner?.Warn(error);
            }
            return publisher;
        }

        /// <summary>Gives up a claim. With <paramref name="delete"/>, it deletes the zone if no other is left.</summary>
        public async Task ReleaseAsync(PublishedZone owner, bool delete)
        {
            lock (ByZone) owners.Remove(owner);
            if (owners.Count > 0) return;
            if (delete && publisher != null) withdrawal = publisher.WithdrawAsync();
            var mine = withdrawal;
            try
            {
                await mine.ConfigureAwait(false);
            }
            finally
            {
                lock (ByZone)
                {
                    if (owners.Count == 0 && withdrawal == mine) Dispose();
                }
            }
        }

        public void Dispose()
        {
            // A delete that ends after ForgetAll must leave the next game's claims alone.
            if (ByZone.TryGetValue(key, out var current) && current == this) ByZone.Remove(key);
            publisher?.Dispose();
        }
    }
}
