#nullable enable
using System;
using System.Threading;
using System.Threading.Tasks;

namespace Zonekeeper
{
    // Uniform random points.
    public sealed partial class ZonekeeperClient
    {
        /// <summary>Random points in a zone, uniform by area.</summary>
        public Task<Samples> SampleAsync(
            string zone, int count = 1, SampleOptions? options = null, CancellationToken cancellation = default) =>
            PrepareSample(zone, count, options)(cancellation);

        /// <summary>Random points in the union of the zones that have a tag, each with the zone that it is in.</summary>
        public Task<Samples> SampleTaggedAsync(
            string tag, int count = 1, SampleOptions? options = null, CancellationToken cancellation = default) =>
            PostAsync(
                "sample",
                SampleFields(count, options).With("tag", Required(tag, nameof(tag))),
                json => new Samples(json),
                cancellation);

        /// <summary>A request for samples that can be sent again and again, with the options as they are now.</summary>
        internal Func<CancellationToken, Task<Samples>> PrepareSample(string zone, int count, SampleOptions? options)
        {
            var call = NewQuery(ZonePath(zone, "/sample"), null, SampleFields(count, options));
            return cancellation => ReadAsync(call, json => new Samples(json), cancellation);
        }

        private static Fields SampleFields(int count, SampleOptions? options) =>
            (options?.SampleFields(new Fields()) ?? new Fields()).With("n", count);
    }
}
