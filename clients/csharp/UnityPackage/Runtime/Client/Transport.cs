#nullable enable
using System;
using System.Threading;
using System.Threading.Tasks;

namespace Zonekeeper
{
    /// <summary>What carries a client's calls to whatever answers them: a server, or the engine in this process.</summary>
    internal abstract class Transport : IDisposable
    {
        /// <summary>The revision of the last write.</summary>
        public abstract long Revision { get; }

        /// <summary>Whether a query costs a round trip, so that it pays to send many together.</summary>
        public virtual bool IsRemote => false;

        /// <summary>Gives a reply that is a success, or throws <see cref="ZonekeeperException"/>.</summary>
        public abstract Task<Reply> SendAsync(Call call, CancellationToken cancellation);

        /// <summary>Has queries wait for another client's write too.</summary>
        public abstract void RaiseRevision(long seen);

        public virtual void Dispose() { }
    }
}
