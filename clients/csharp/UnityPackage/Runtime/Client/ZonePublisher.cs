#nullable enable
using System.Threading.Tasks;

namespace Zonekeeper
{
    /// <summary>Keeps a zone on the server equal to something in the game, sending only the latest change.</summary>
    public sealed class ZonePublisher : FrameHelper
    {
        private readonly ZonekeeperClient client;
        private readonly string zone;
        private string? wanted;
        private string? stored;
        private Task withdrawal = Task.CompletedTask;
        private int withdrawals;

        /// <summary>A publisher of the zone with this id.</summary>
        public ZonePublisher(ZonekeeperClient client, string zone) => (this.client, this.zone) = (client, zone);

        /// <summary>Whether the server has taken the latest definition.</summary>
        public bool IsPublished => wanted != null && wanted == stored;

        /// <summary>Sets what the zone should be. One that is unchanged costs no request.</summary>
        public void Publish(ZoneDefinition definition) => wanted = definition.ToJson();

        /// <summary>Call it each frame: it sends the latest definition, until the server has it.</summary>
        public void Update()
        {
            if (!Poll() || !withdrawal.IsCompleted || wanted is not string sent || sent == stored) return;
            var sentAfter = withdrawals;
            // Until a reply comes, the server may have either.
            stored = null;
            Start(
                cancellation => client.PutZoneAsync(zone, sent, null, cancellation),
                _ => stored = sentAfter == withdrawals ? sent : null);
        }

        /// <summary>Deletes the zone, after any write that is under way. It needs no further updates to finish.</summary>
        public Task WithdrawAsync()
        {
            wanted = stored = null;
            withdrawals++;
            return withdrawal = DeleteAfterAsync(Task.WhenAll(Idle, Task.WhenAny(withdrawal)));
        }

        private async Task DeleteAfterAsync(Task earlier)
        {
            await earlier.ConfigureAwait(false);
            await client.DeleteZoneAsync(zone).ConfigureAwait(false);
        }
    }
}
