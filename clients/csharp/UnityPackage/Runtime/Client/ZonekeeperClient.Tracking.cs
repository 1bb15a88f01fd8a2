#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;

namespace Zonekeeper
{
    // A game's tick: the zones of many points, or of many moves. These travel packed where they can, and else as JSON.
    public sealed partial class ZonekeeperClient
    {
        /// <summary>A batch takes only JSON.</summary>
        private bool IsGathering => transport is Gatherer { IsGathering: true };

        /// <summary>The zones at each point.</summary>
        public Task<LocateResult[]> LocateAsync(
            IEnumerable<ZonePoint> points, LocateOptions? options = null, CancellationToken cancellation = default)
        {
            var list = points as IReadOnlyList<ZonePoint> ?? points.ToArray();
            var count = list.Count;
            var fields = LocateOptions.ToFields(options);
            return !IsGathering && PackedRequest.Of(list, fields, options?.Tags) is PackedRequest packed
                ? PostPackedAsync("locate", packed, count, lists => LocateResult.ReadAll(lists, count), cancellation)
                : PostAsync("locate", fields.With("points", list), LocateResult.ReadAll, cancellation);
        }

        /// <summary>
        /// The zones that each move entered, left and crossed. <see cref="ZoneTracker{TMover}"/> makes events of these.
        /// </summary>
        public Task<Transition[]> TransitionsAsync(
            IEnumerable<Move> moves, TransitionOptions? options = null, CancellationToken cancellation = default)
        {
            var list = moves as IReadOnlyList<Move> ?? moves.ToArray();
            var count = list.Count;
            var fields = TransitionOptions.ToFields(options);
            return !IsGathering && PackedRequest.Of(list, fields, options?.Tags) is PackedRequest packed
                ? PostPackedAsync(
                    "transitions", packed, Transition.ListCount * count, lists => Transition.ReadAll(lists, count), cancellation)
                : PostAsync(
                    "transitions",
                    fields.With("moves", list.Select(move => move.ToFields())),
                    json => json.List("results", result => new Transition(result)),
                    cancellation);
        }

        /// <summary>Sends a request whose reply has <paramref name="listCount"/> lists of zones.</summary>
        private async Task<T> PostPackedAsync<T>(
            string path, PackedRequest request, int listCount, Func<PackedLists, T> read, CancellationToken cancellation)
        {
            var call = NewCall(HttpMethod.Post, path, request.Query);
            call.Body = request.Body;
            var reply = await transport.SendAsync(call, cancellation).ConfigureAwait(false);
            var (result, warnings) = reply.ReadPacked(listCount, lists => (read(lists), QueryWarnings(lists.Json)));
            foreach (var warning in warnings) onWarning?.Invoke(warning);
            return result;
        }
    }
}
