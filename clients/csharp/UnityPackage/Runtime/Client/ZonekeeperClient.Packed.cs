#nullable enable
using System;
using System.Net.Http;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;

namespace Zonekeeper
{
    // Batches as packed numbers, which cost neither side any parsing.
    // With 2 dimensions a point is in its plane's axes; with 3 it is x, y and z.
    public sealed partial class ZonekeeperClient
    {
        /// <summary>Whether each point is in a zone. The coordinates are copied before this returns.</summary>
        public Task<bool[]> ContainsPackedAsync(
            string zone, ReadOnlySpan<float> coordinates, int dimensions = 2, CancellationToken cancellation = default) =>
            ContainsBytesAsync(zone, MemoryMarshal.AsBytes(coordinates).ToArray(), Precision.F32, dimensions, cancellation);

        /// <summary>Whether each point is in a zone. The coordinates are copied before this returns.</summary>
        public Task<bool[]> ContainsPackedAsync(
            string zone, ReadOnlySpan<double> coordinates, int dimensions = 2, CancellationToken cancellation = default) =>
            ContainsBytesAsync(zone, MemoryMarshal.AsBytes(coordinates).ToArray(), Precision.F64, dimensions, cancellation);

        /// <summary>Random points as floats, every one inside the zone. The options' precision is not used.</summary>
        public Task<PackedSamples<float>> SampleFloatsAsync(
            string zone,
            int count,
            int dimensions = 2,
            SampleOptions? options = null,
            CancellationToken cancellation = default) =>
            SamplePackedAsync<float>(zone, count, Precision.F32, dimensions, options, cancellation);

        /// <summary>Random points as doubles. The options' precision is not used.</summary>
        public Task<PackedSamples<double>> SampleDoublesAsync(
            string zone,
            int count,
            int dimensions = 2,
            SampleOptions? options = null,
            CancellationToken cancellation = default) =>
            SamplePackedAsync<double>(zone, count, Precision.F64, dimensions, options, cancellation);

        private static Fields Packed(Fields fields, int dimensions) => BitConverter.IsLittleEndian
            ? fields.With("format", "binary").With("dims", dimensions)
            : throw new PlatformNotSupportedException("Packed batches need a little-endian processor.");

        private async Task<bool[]> ContainsBytesAsync(
            string zone, byte[] body, Precision precision, int dimensions, CancellationToken cancellation)
        {
            var query = Packed(new Fields { ["precision"] = precision }, dimensions);
            var call = NewCall(HttpMethod.Post, ZonePath(zone, "/contains"), query);
            call.Body = body;
            var reply = await transport.SendAsync(call, cancellation).ConfigureAwait(false);
            var pointBytes = dimensions * (precision == Precision.F32 ? sizeof(float) : sizeof(double));
            if ((long)reply.Body.Length * pointBytes != body.Length)
                throw reply.Invalid("it does not have one byte for each point");
            return Array.ConvertAll(reply.Body, inside => inside != 0);
        }

        private async Task<PackedSamples<T>> SamplePackedAsync<T>(
            string zone, int count, Precision precision, int dimensions, SampleOptions? options, CancellationToken cancellation)
            where T : struct
        {
            var body = Packed(SampleFields(count, AreaOptions.With(options, precision)), dimensions);
            var call = NewCall(HttpMethod.Post, ZonePath(zone, "/sample")).WithJson(body.ToJson());
            var reply = await transport.SendAsync(call, cancellation).ConfigureAwait(false);
            var complete = reply.Header("Zonekeeper-Complete") ?? throw reply.Invalid("it has no Zonekeeper-Complete header");
            var seed = options?.Seed ?? reply.Header("Zonekeeper-Seed") ?? "";
            return new PackedSamples<T>(MemoryMarshal.Cast<byte, T>(reply.Body).ToArray(), seed, complete == "true");
        }
    }
}
