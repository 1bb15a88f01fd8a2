#nullable enable
using System;
using System.Globalization;
using System.Net.Http;
using System.Text;

namespace Zonekeeper
{
    /// <summary>What a call does, which decides whether it may be sent twice.</summary>
    internal enum Effect
    {
        Query,

        /// <summary>A write that leaves the same zones, and gives the same answer, however often it is made.</summary>
        RepeatableWrite,

        /// <summary>A write whose second sending could make a second zone, or be refused because of the first.</summary>
        SingleWrite,
    }

    /// <summary>One request. Its body is fixed when it is made, so the caller may go on to reuse its lists.</summary>
    internal sealed class Call
    {
        public Call(HttpMethod method, string path, Fields query) =>
            (Method, Path, Target) = (method, path, path + "?" + query.ToQuery());

        public HttpMethod Method { get; }

        /// <summary>With no slash at its start, since a server's address may have a path of its own.</summary>
        public string Path { get; }

        /// <summary>The path, with the query string.</summary>
        public string Target { get; }

        /// <summary>The world in its query string, if it has one.</summary>
        public string? World { get; set; }

        /// <summary>False for a call whose sender has its own way to try again.</summary>
        public bool IsRetried { get; set; } = true;

        public Effect Effect { get; set; }

        /// <summary>Whether a query waits until the server has the revision of this client's last write.</summary>
        public bool WaitsForOwnWrites { get; set; } = true;

        public byte[]? Body { get; set; }

        public string ContentType { get; private set; } = "application/octet-stream";

        public long? IfRevision { get; set; }

        /// <summary>Whether it is a query that takes and gives JSON, and that needs nothing of its own from the server.</summary>
        public bool FitsInBatch { get; set; }

        public Call WithJson(string json)
        {
            (Body, ContentType) = (Encoding.UTF8.GetBytes(json), "application/json");
            return this;
        }

        /// <summary>Marks a write to one zone, which is safe to repeat unless it names a revision.</summary>
        public Call Writing(long? ifRevision)
        {
            (Effect, IfRevision) = (ifRevision == null ? Effect.RepeatableWrite : Effect.SingleWrite, ifRevision);
            return this;
        }
    }

    /// <summary>A response, read to its end.</summary>
    internal sealed class Reply
    {
        private readonly Func<string, string?> header;
        private readonly Json? parsed;

        public Reply(int status, byte[] body, Func<string, string?> header) => (Status, Body, this.header) = (status, body, header);

        /// <summary>One result of a batch. It has no bytes, and no headers.</summary>
        public Reply(Json result) : this((int)result["status"].Integer, Array.Empty<byte>(), _ => null) => parsed = result["body"];

        public int Status { get; }

        public byte[] Body { get; }

        public string Text => Encoding.UTF8.GetString(Body);

        public TimeSpan? RetryAfter { get; set; }

        /// <summary>That of a write.</summary>
        public long? Revision =>
            long.TryParse(Header("Zonekeeper-Revision"), NumberStyles.None, CultureInfo.InvariantCulture, out var written) ? written : null;

        public string? Header(string name) => header(name);

        public bool IsSuccess => Status is >= 200 and <= 299;

        public Reply ThrowIfRefused() => IsSuccess ? this : throw ToError();

        public T Read<T>(Func<Json, T> read) => Checked(() => read(parsed ?? Json.Parse(Text)));

        public T ReadPacked<T>(int listCount, Func<PackedLists, T> read) => Checked(() => read(new PackedLists(Body, listCount)));

        public ZonekeeperException Invalid(string reason, Exception? cause = null) =>
            new(Status, ErrorCodes.InvalidReply, $"The reply, with status {Status}, is not a zonekeeper's: {reason}.", cause);

        public ZonekeeperException ToError()
        {
            ZonekeeperException error;
            try
            {
                error = Read(problem => new ZonekeeperException(Status, problem["code"].Text, problem["detail"].Text)
                {
                    Field = problem.Find("field")?.Text,
                });
            }
            catch (ZonekeeperException invalid)
            {
                error = invalid;
            }
            error.RetryAfter = RetryAfter;
            return error;
        }

        private T Checked<T>(Func<T> read)
        {
            try
            {
                return read();
            }
            catch (Exception error) when (error is FormatException or OverflowException or ArgumentException)
            {
                throw Invalid(error.Message, error);
            }
        }
    }
}
