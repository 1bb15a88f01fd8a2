#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;

namespace Zonekeeper
{
    /// <summary>
    /// Keeps one world of an engine equal to the server's. As a transport, it has the engine answer the queries about that
    /// world, and sends all else to the server.
    /// </summary>
    internal sealed class Follower : Transport
    {
        private static readonly TimeSpan FirstPause = TimeSpan.FromMilliseconds(100);
        private static readonly TimeSpan LongestPause = TimeSpan.FromSeconds(2);

        private readonly Transport server;
        private readonly NativeEngine engine;
        private readonly string world;
        private readonly TimeSpan heartbeat;
        private readonly CancellationTokenSource disposal = new();
        private readonly CancellationToken lifetime;
        private readonly Stopwatch clock = Stopwatch.StartNew();

        /// <summary>Held while a reply is applied.</summary>
        private readonly object gate = new();
        private volatile State? state;
        private volatile Exception? lastError;

        public Follower(Transport server, NativeEngine engine, string world, TimeSpan heartbeat) =>
            (this.server, this.engine, this.world, this.heartbeat, lifetime) = (server, engine, world, heartbeat, disposal.Token);

        public event Action<IReadOnlyList<string>, IReadOnlyList<string>>? Changed;

        public override long Revision => server.Revision;

        /// <summary>The store's revision, as of which the engine answers.</summary>
        public long AppliedRevision => state?.Revision ?? 0;

        public TimeSpan Staleness => state is State known ? clock.Elapsed - known.ConfirmedAt : TimeSpan.MaxValue;

        public Exception? LastError => lastError;

        public bool IsConnected => state != null && lastError == null && !lifetime.IsCancellationRequested;

        public override void RaiseRevision(long seen) => server.RaiseRevision(seen);

        public override async Task<Reply> SendAsync(Call call, CancellationToken cancellation)
        {
            if (lifetime.IsCancellationRequested) throw new ObjectDisposedException(nameof(LocalZones));
            var isOwn = call.Effect == Effect.Query && call.World == world && call.Path is not ("changes" or "export" or "import");
            if (isOwn && state != null) return await engine.SendAsync(call, cancellation).ConfigureAwait(false);
            var reply = await server.SendAsync(call, cancellation).ConfigureAwait(false);
            if (call.Effect == Effect.Query) return reply;
            try
            {
                await RefreshAsync(cancellation).ConfigureAwait(false);
            }
            catch (ZonekeeperException)
            {
                // The write has been made, and the mirror will have it once the server is back.
            }
            return reply;
        }

        /// <summary>Asks as any query does: with retries, and of a replica that has the client's own writes.</summary>
        public async Task RefreshAsync(CancellationToken cancellation)
        {
            while (true)
            {
                var after = state?.Cursor;
                var reply = await server.SendAsync(Request(after, TimeSpan.Zero), cancellation).ConfigureAwait(false);
                if (TryApply(after, reply) || AppliedRevision >= reply.Read(json => json["revision"].Integer)) return;
            }
        }

        /// <summary>It ends when this or the client is disposed of, and never fails.</summary>
        public async Task FollowAsync()
        {
            for (var pause = FirstPause; !lifetime.IsCancellationRequested;)
            {
                // After a failure it does not wait for a change, so that it learns at once that the server is back.
                var (after, wait, sent) = (state?.Cursor, lastError == null ? heartbeat : TimeSpan.Zero, clock.Elapsed);
                try
                {
                    var call = Request(after, wait);
                    call.IsRetried = call.WaitsForOwnWrites = false;
                    TryApply(after, await server.SendAsync(call, lifetime).ConfigureAwait(false));
                    pause = FirstPause;
                    // A server that is stopping answers at once with nothing. Asking again at once would spin.
                    if (state?.Cursor != after || clock.Elapsed - sent >= wait / 2) continue;
                }
                catch (Exception error)
                {
                    lastError = error;
                    if (error is ObjectDisposedException) return;
                    pause = 2 * pause < LongestPause ? 2 * pause : LongestPause;
                }
                await Task.WhenAny(Task.Delay(pause, lifetime)).ConfigureAwait(false);
            }
        }

        public override void Dispose()
        {
            if (!lifetime.IsCancellationRequested) disposal.Cancel();
            disposal.Dispose();
            base.Dispose();
        }

        private Call Request(string? after, TimeSpan wait) =>
            new(HttpMethod.Get, "changes", new Fields { ["world"] = world, ["after"] = after, ["wait"] = wait.TotalSeconds });

        /// <summary>False if another reply has been applied since this one was asked for, so that it no longer fits.</summary>
        private bool TryApply(string? after, Reply changes)
        {
            lock (gate)
            {
                if (state?.Cursor != after) return false;
                var applied = engine.Apply(world, changes.Body).Read(json => json);
                var confirmedAt = clock.Elapsed - TimeSpan.FromSeconds(applied["staleness"].Number);
                (state, lastError) = (new State(applied["cursor"].Text, applied["revision"].Integer, confirmedAt), null);
                var (put, deleted) = (applied.Texts("put"), applied.Texts("deleted"));
                if (put.Length + deleted.Length > 0) Changed?.Invoke(put, deleted);
                return true;
            }
        }

        private sealed class State
        {
            public State(string cursor, long revision, TimeSpan confirmedAt) => (Cursor, Revision, ConfirmedAt) = (cursor, revision, confirmedAt);

            public string Cursor { get; }

            public long Revision { get; }

            /// <summary>When it was last known to be up to date, by the follower's clock.</summary>
            public TimeSpan ConfirmedAt { get; }
        }
    }
}
