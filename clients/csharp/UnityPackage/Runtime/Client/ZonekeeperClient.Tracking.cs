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
        /// <summary>The zones at each point.</summary>
        public Task<LocateResult[]> LocateAsync(
            IEnumerable<ZonePoint> points, LocateOptions? options = null, CancellationToken cancellation = default)
        {
            var list = points as IReadOnlyList<ZonePoint> ?? points.ToArray();
            var count = list.Count;
            return PostPackedAsync(
                "locate",
                () => PackedRequest.Of(list, LocateOptions.ToFields(options), options?.Tags),
                count,
                lists => LocateResult.ReadAll(lists, count),
                () => LocateOptions.ToFields(options).With("points", list),
                LocateResult.ReadAll,
                cancellation);
        }

        /// <summary>
        /// The zones that each move entered, left and crossed. <see cref="ZoneTracker{TMover}"/> makes events of these.
        /// </summary>
        public Task<Transition[]> TransitionsAsync(
            IEnumerable<Move> moves, TransitionOptions? options = null, CancellationToken cancellation = default)
        {
            var list = moves as IReadOnlyList<Move> ?? moves.ToArray();
            var count = list.Count;
            return PostPackedAsync(
                "transitions",
                () => PackedRequest.Of(list, TransitionOptions.ToFields(options), options?.Tags),
                Transition.ListCount * count,
                lists => Transition.ReadAll(lists, count),
                () => TransitionOptions.ToFields(options).With("moves", list.Select(move => move.ToFields())),
                json => json.List("results", result => new Transition(result)),
                cancellation);
        }

        /// <summary>
        /// Sends what <paramref name="pack"/> makes, whose reply has <paramref name="listCount"/> lists. If that is null, or
        /// the server has no packed form, it sends the <paramref name="fields"/> as JSON.
        /// </summary>
        private Task<T> PostPackedAsync<T>(
            string path,
            Func<PackedRequest?> pack,
            int listCount,
            Func<PackedLists, T> readPacked,
            Func<Fields> fields,
            Func<Json, T> readJson,
            CancellationToken cancellation)
        {
            var takesPacked = transport.TakesPacked;
            if (takesPacked == false || pack() is not PackedRequest request) return PostAsync(path, fields(), readJson, cancellation);
            var call = NewCall(HttpMethod.Post, path, request.Query);
            call.Body = request.Body;
            // Written now, since the caller may reuse its lists before a refusal comes.
            var inJson = takesPacked == null ? NewCall(HttpMethod.Post, path).WithJson(fields().ToJson()) : null;
            return SendAsync();

            async Task<T> SendAsync()
            {
                Reply reply;
                try
                {
                    reply = await transport.SendAsync(call, cancellation).ConfigureAwait(false);
                }
                catch (ZonekeeperException error) when (error.Field == "format")
                {
                    transport.TakesPacked = false;
                    if (inJson == null) throw;
                    return await ReadAsync(inJson, readJson, cancellation).ConfigureAwait(false);
                }
                var (result, warnings) = reply.ReadPacked(listCount, lists => (readPacked(lists), QueryWarnings(lists.Json)));
                transport.TakesPacked ??= true;
                foreach (var warning in warnings) onWarning?.Invoke(warning);
                return result;
            }
        }
    }
}
