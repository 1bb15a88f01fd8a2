#nullable enable
using System;
using System.Diagnostics;
using System.Threading;
using System.Threading.Tasks;

namespace Zonekeeper
{
    /// <summary>
    /// Keeps a zone on the server equal to something in the game, sending only the latest change. If the zone vanishes, as
    /// when another game server withdraws it or a memory store restarts, it is put back within a second.
    /// </summary>
    public sealed class ZonePublisher : FrameHelper
    {
        private static readonly TimeSpan CheckInterval = TimeSpan.FromSeconds(1);

        private readonly ZonekeeperClient client;
        private readonly string zone;
        private readonly Stopwatch sinceConfirmed = new();
        private string? wanted;
        private string? stored;
        private bool? worldIsCopy;
        private Task withdrawal = Task.CompletedTask;
        private int withdrawals;

        /// <summary>A publisher of the zone with this id.</summary>
        public ZonePublisher(ZonekeeperClient client, string zone) => (this.client, this.zone) = (client, zone);

        /// <summary>Whether the server has taken the latest definition.</summary>
        public bool IsPublished => wanted != null && wanted == stored;

        /// <summary>Sets what the zone should be. One that is unchanged costs no write.</summary>
        public void Publish(ZoneDefinition definition) => wanted = definition.ToJson();

        /// <summary>Call it each frame: it sends the latest definition, and again whenever the server has lost it.</summary>
        public void Update()
        {
            if (!Poll() || !withdrawal.IsCompleted || wanted == null) return;
            if (wanted != stored) Send(wanted);
            else if (sinceConfirmed.Elapsed >= CheckInterval) Check();
        }

        /// <summary>Deletes the zone, after any write that is under way. It needs no further updates to finish.</summary>
        public Task WithdrawAsync()
        {
            wanted = stored = null;
            withdrawals++;
            return withdrawal = DeleteAfterAsync(Task.WhenAll(Idle, Task.WhenAny(withdrawal)));
        }

        private void Send(string definition)
        {
            var sentAfter = withdrawals;
            // Until a reply comes, the server may have either.
            stored = null;
            Start(cancellation => PutAsync(definition, cancellation), isCopy =>
            {
                worldIsCopy = isCopy;
                if (sentAfter == withdrawals) stored = definition;
                sinceConfirmed.Restart();
            });
        }

        private void Check() => Start(cancellation => client.HasZoneAsync(zone, cancellation), exists =>
        {
            if (!exists) stored = null;
            sinceConfirmed.Restart();
        });

        /// <summary>Puts the zone, and says whether its world is a copy.</summary>
        private async Task<bool> PutAsync(string definition, CancellationToken cancellation)
        {
            // This fails while a match is gone. A put would make a world of one zone, under whose name no copy could be made.
            if (worldIsCopy == true) await client.GetWorldAsync(cancellation).ConfigureAwait(false);
            await client.PutZoneAsync(zone, definition, null, cancellation).ConfigureAwait(false);
            return worldIsCopy ?? (await client.GetWorldAsync(cancellation).ConfigureAwait(false)).CopyOf != null;
        }

        private async Task DeleteAfterAsync(Task earlier)
        {
            await earlier.ConfigureAwait(false);
            await client.DeleteZoneAsync(zone).ConfigureAwait(false);
        }
    }
}
