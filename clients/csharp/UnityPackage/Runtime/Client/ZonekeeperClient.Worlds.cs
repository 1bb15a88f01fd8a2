#nullable enable
using System;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;

namespace Zonekeeper
{
    // The client's world as a whole: copying it from a map for a match, its time to live, and following its changes.
    public sealed partial class ZonekeeperClient
    {
        /// <summary>The world's summary. It fails with <see cref="ErrorCodes.WorldNotFound"/> if there is none.</summary>
        public Task<WorldSummary> GetWorldAsync(CancellationToken cancellation = default) =>
            ReadAsync(WorldCall(HttpMethod.Get), json => new WorldSummary(json), cancellation);

        /// <summary>
        /// Makes the world a copy of <paramref name="original"/>, which is deleted after <paramref name="timeToLive"/>.
        /// If it is that copy already, only its time starts again, so the same call serves as a heartbeat. Retried.
        /// </summary>
        public Task<WorldSummary> CopyFromAsync(
            string original, TimeSpan? timeToLive = null, CancellationToken cancellation = default) =>
            PutWorldAsync(
                new Fields { ["copy_of"] = Required(original, nameof(original)), ["ttl"] = timeToLive?.TotalSeconds },
                cancellation);

        /// <summary>Has the world deleted after this time, or never if it is zero. Retried.</summary>
        public Task<WorldSummary> SetTimeToLiveAsync(TimeSpan timeToLive, CancellationToken cancellation = default) =>
            PutWorldAsync(new Fields { ["ttl"] = timeToLive.TotalSeconds }, cancellation);

        /// <summary>
        /// What has changed in the world since the reply whose cursor is <paramref name="after"/>, or all of it if that is
        /// null. With nothing new it waits up to <paramref name="wait"/>, which must be under the client's timeout.
        /// </summary>
        public Task<WorldChanges> GetChangesAsync(
            string? after = null, TimeSpan? wait = null, CancellationToken cancellation = default) =>
            ReadAsync(
                NewCall(HttpMethod.Get, "changes", new Fields { ["after"] = after, ["wait"] = wait?.TotalSeconds }),
                json => new WorldChanges(json),
                cancellation);

        private Task<WorldSummary> PutWorldAsync(Fields body, CancellationToken cancellation) =>
            ReadAsync(WorldCall(HttpMethod.Put).WithJson(body.ToJson()).Writing(null), json => new WorldSummary(json), cancellation);

        /// <summary>A name of dots alone would be read as a step up the path, and so reach another route.</summary>
        private Call WorldCall(HttpMethod method) => World.Trim('.').Length == 0
            ? throw new InvalidOperationException($"\"{World}\" is not a world's name.")
            : new Call(method, "worlds/" + Uri.EscapeDataString(World), new Fields());
    }
}
