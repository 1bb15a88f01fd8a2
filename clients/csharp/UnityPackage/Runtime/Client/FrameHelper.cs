#nullable enable
using System;
using System.Diagnostics;
using System.Threading;
using System.Threading.Tasks;

namespace Zonekeeper
{
    /// <summary>
    /// Something that a game polls each frame. It keeps one request going in the background and never waits for it.
    /// Use it from one thread: its events are raised there, during the poll.
    /// </summary>
    public abstract class FrameHelper : IDisposable
    {
        private static readonly TimeSpan PauseAfterFailure = TimeSpan.FromSeconds(1);

        private readonly CancellationTokenSource disposal = new();
        private readonly Stopwatch clock = Stopwatch.StartNew();
        private readonly Gatherer? frames;
        private (long Round, long Time) asked;
        private Task<Action>? request;
        private TimeSpan resumeAt;
        private bool disposed;

        /// <summary>A helper that asks through <see cref="ZonekeeperClient.ForFrames"/> passes its client.</summary>
        private protected FrameHelper(ZonekeeperClient? sharing = null) => frames = sharing?.Frames;

        /// <summary>A request failed. It is made again after a second, or when the server asks.</summary>
        public event Action<Exception>? Failed;

        /// <summary>Why the last request failed; null if it worked.</summary>
        public Exception? LastError { get; private set; }

        /// <summary>Completes when the request that is under way has, and never fails.</summary>
        private protected Task Idle => request == null ? Task.CompletedTask : Task.WhenAny(request);

        /// <summary>Cancels the request that is under way, and makes no more.</summary>
        public void Dispose()
        {
            if (!disposed) disposal.Cancel();
            disposed = true;
            disposal.Dispose();
            GC.SuppressFinalize(this);
        }

        /// <summary>Applies the outcome of a finished request, and says whether another may start.</summary>
        private protected bool Poll()
        {
            if (request is { IsCompleted: false }) frames?.Polled(asked);
            if (!disposed && request is { IsCompleted: true } finished)
            {
                request = null;
                finished.Result();
            }
            return !disposed && request == null && clock.Elapsed >= resumeAt;
        }

        /// <summary>Starts a request; a later poll applies its reply.</summary>
        private protected void Start<T>(Func<CancellationToken, Task<T>> send, Action<T> apply)
        {
            asked = frames?.Now ?? default;
            request = RunAsync(send, apply);
        }

        private protected void Pause(TimeSpan time) => resumeAt = clock.Elapsed + time;

        private async Task<Action> RunAsync<T>(Func<CancellationToken, Task<T>> send, Action<T> apply)
        {
            try
            {
                var reply = await send(disposal.Token).ConfigureAwait(false);
                return () =>
                {
                    LastError = null;
                    apply(reply);
                };
            }
            catch (Exception error)
            {
                return () =>
                {
                    LastError = error;
                    Pause((error as ZonekeeperException)?.RetryAfter ?? PauseAfterFailure);
                    Failed?.Invoke(error);
                };
            }
        }
    }
}
