#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Net.Http;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Zonekeeper
{
    /// <summary>Holds queries back, to send them as one <c>POST /batch</c>. Any other call goes alone, at once.</summary>
    internal sealed class Gatherer : Transport
    {
        /// <summary>A helper that is polled again sooner than this is taken to be still in the same frame.</summary>
        private static readonly long ShortestFrame = Stopwatch.Frequency / 1000;

        /// <summary>Longer than a frame's updates take, for a game whose next frame is far off or never comes.</summary>
        private static readonly TimeSpan LongestWait = TimeSpan.FromMilliseconds(25);

        private readonly Transport server;
        private readonly bool isForFrames;
        private readonly object gate = new();
        private List<Waiting> waiting = new();
        private long round;
        private volatile bool isClosed;

        /// <summary>One that is for frames sends by itself. Any other waits to be closed.</summary>
        public Gatherer(Transport server, bool isForFrames) => (this.server, this.isForFrames) = (server, isForFrames);

        public override long Revision => server.Revision;

        /// <summary>Until then, a batch inside this one is part of it.</summary>
        public override bool IsRemote => isClosed;

        public bool IsGathering => !isClosed;

        /// <summary>What a helper notes before it asks, to pass to <see cref="Polled"/>.</summary>
        public (long Round, long Time) Now => (Interlocked.Read(ref round), Stopwatch.GetTimestamp());

        public override void RaiseRevision(long seen) => server.RaiseRevision(seen);

        public override Task<Reply> SendAsync(Call call, CancellationToken cancellation)
        {
            if (!call.FitsInBatch || cancellation.IsCancellationRequested) return server.SendAsync(call, cancellation);
            lock (gate)
            {
                if (!isClosed)
                {
                    var entry = new Waiting(call, cancellation);
                    waiting.Add(entry);
                    if (isForFrames && waiting.Count == 1) _ = SendLaterAsync(round);
                    return entry.Task;
                }
            }
            return server.SendAsync(call, cancellation);
        }

        /// <summary>
        /// No game says where its frames end. But when a helper whose query still waits is polled again, a frame has passed, and
        /// all the others have had their turn to ask.
        /// </summary>
        public void Polled((long Round, long Time) asked)
        {
            if (asked.Round == Interlocked.Read(ref round) && Stopwatch.GetTimestamp() - asked.Time >= ShortestFrame) Send(asked.Round);
        }

        /// <summary>Sends what it has gathered. Later calls go alone.</summary>
        public void Close()
        {
            lock (gate) isClosed = true;
            Send(round);
        }

        private static Call BatchOf(Waiting[] entries)
        {
            var json = new StringBuilder("{\"requests\":[");
            foreach (var call in entries.Select(entry => entry.Call))
            {
                Fields.Write(json.Append("{\"url\":"), "/" + call.Target);
                if (call.Body != null) json.Append(",\"body\":").Append(Encoding.UTF8.GetString(call.Body));
                json.Append("},");
            }
            return new Call(HttpMethod.Post, "batch", new Fields()).WithJson(Fields.Close(json, ']').Append('}').ToString());
        }

        private async Task SendLaterAsync(long dueRound)
        {
            await Task.Delay(LongestWait).ConfigureAwait(false);
            Send(dueRound);
        }

        /// <summary>Sends the queries of a round, unless they have gone.</summary>
        private void Send(long dueRound)
        {
            List<Waiting> due;
            lock (gate)
            {
                if (dueRound != round || waiting.Count == 0) return;
                (due, waiting) = (waiting, new List<Waiting>());
                Interlocked.Increment(ref round);
            }
            _ = AnswerAsync(due.Where(entry => !entry.Task.IsCompleted).ToArray());
        }

        /// <summary>Ends the task of every entry, and never fails itself.</summary>
        private async Task AnswerAsync(Waiting[] entries)
        {
            try
            {
                if (entries.Length == 1) entries[0].End(await server.SendAsync(entries[0].Call, entries[0].Cancellation).ConfigureAwait(false));
                if (entries.Length <= 1) return;
                var reply = await server.SendAsync(BatchOf(entries), default).ConfigureAwait(false);
                var results = reply.Read(json => json.List("results", result => new Reply(result)));
                if (results.Length != entries.Length) throw reply.Invalid("it does not have one result for each request");
                for (var i = 0; i < entries.Length; i++) entries[i].End(results[i]);
            }
            catch (ZonekeeperException error) when (error.Code == ErrorCodes.TooLarge && entries.Length > 1)
            {
                // The limits bound the sum, and no query may fail only for the company that it was given.
                var half = entries.Length / 2;
                await AnswerAsync(entries.Take(half).ToArray()).ConfigureAwait(false);
                await AnswerAsync(entries.Skip(half).ToArray()).ConfigureAwait(false);
            }
            catch (Exception error)
            {
                foreach (var entry in entries) entry.Fail(error);
            }
        }

        private sealed class Waiting : TaskCompletionSource<Reply>
        {
            private readonly CancellationTokenRegistration registration;

            // One caller's continuation must not hold up the answers of the others.
            public Waiting(Call call, CancellationToken cancellation) : base(TaskCreationOptions.RunContinuationsAsynchronously)
            {
                (Call, Cancellation) = (call, cancellation);
                if (cancellation.CanBeCanceled) registration = cancellation.Register(() => TrySetCanceled(cancellation));
            }

            public Call Call { get; }

            public CancellationToken Cancellation { get; }

            public void End(Reply reply)
            {
                registration.Dispose();
                if (reply.IsSuccess) TrySetResult(reply);
                else TrySetException(reply.ToError());
            }

            public void Fail(Exception error)
            {
                registration.Dispose();
                TrySetException(error);
            }
        }
    }
}
