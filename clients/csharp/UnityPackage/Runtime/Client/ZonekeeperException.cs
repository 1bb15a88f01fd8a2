#nullable enable
using System;

namespace Zonekeeper
{
    /// <summary>The values of <see cref="ZonekeeperException.Code"/>. A newer server may have more.</summary>
    public static class ErrorCodes
    {
        /// <summary>A field or a parameter is wrong.</summary>
        public const string InvalidRequest = "invalid_request";

        /// <summary>The key is missing or unknown.</summary>
        public const string Unauthorized = "unauthorized";

        /// <summary>The key may not do this.</summary>
        public const string Forbidden = "forbidden";

        /// <summary>The world has no such zone.</summary>
        public const string ZoneNotFound = "zone_not_found";

        /// <summary>The id is taken.</summary>
        public const string ZoneExists = "zone_exists";

        /// <summary>There is no world of that name.</summary>
        public const string WorldNotFound = "world_not_found";

        /// <summary>There is a world of that name, which is not a copy of the one that was named.</summary>
        public const string WorldExists = "world_exists";

        /// <summary>The world's other zones are in another plane.</summary>
        public const string PlaneMismatch = "plane_mismatch";

        /// <summary>The zone has changed since the revision that the write named.</summary>
        public const string RevisionMismatch = "revision_mismatch";

        /// <summary>The request is beyond one of the server's limits.</summary>
        public const string TooLarge = "too_large";

        /// <summary>The shape has no area.</summary>
        public const string InvalidGeometry = "invalid_geometry";

        /// <summary>The file cannot be imported.</summary>
        public const string InvalidFile = "invalid_file";

        /// <summary>A start or a goal is outside the zone.</summary>
        public const string OutsideZone = "outside_zone";

        /// <summary>A start or a goal gives no height, and several floors lie there.</summary>
        public const string NeedsHeight = "needs_height";

        /// <summary>The margin and the exclusions leave no area.</summary>
        public const string NoRoom = "no_room";

        /// <summary>The server is too busy.</summary>
        public const string Overloaded = "overloaded";

        /// <summary>The server cannot reach its database.</summary>
        public const string StoreUnavailable = "store_unavailable";

        /// <summary>The server is starting, or has not caught up with this client's writes.</summary>
        public const string NotReady = "not_ready";

        /// <summary>From the client: no reply came in time, or the connection failed.</summary>
        public const string Unreachable = "unreachable";

        /// <summary>From the client: the reply is not a zonekeeper's, such as a proxy's error page.</summary>
        public const string InvalidReply = "invalid_reply";
    }

    /// <summary>A call failed, after any retries. The message says what is wrong and how to mend it.</summary>
    public sealed class ZonekeeperException : Exception
    {
        internal ZonekeeperException(int status, string code, string detail, Exception? cause = null) : base(detail, cause)
        {
            Status = status;
            Code = code;
        }

        /// <summary>The HTTP status, or 0 if there was no reply.</summary>
        public int Status { get; }

        /// <summary>One of <see cref="ErrorCodes"/>.</summary>
        public string Code { get; }

        /// <summary>The part of the request that is at fault, such as <c>holes[0]</c>.</summary>
        public string? Field { get; internal set; }

        /// <summary>How long the server asked to be left alone.</summary>
        public TimeSpan? RetryAfter { get; internal set; }

        /// <summary>Whether the same call may work later.</summary>
        public bool IsTransient => Status is 0 or 408 or 429 or 502 or 503 or 504;

        /// <summary>Whether the call was a write that may have happened, wholly. Read the zone to find out.</summary>
        public bool MayHaveWritten { get; internal set; }

        internal static ZonekeeperException ForNoPoint(string zone) => new(422, ErrorCodes.NoRoom, $"Zone \"{zone}\" has no room for a point.");

        /// <summary>For the one query of a batch, which has only a code to say why it failed.</summary>
        internal static ZonekeeperException ForMove(string zone, string code) => new(422, code, code switch
        {
            ErrorCodes.OutsideZone => $"The start or the goal is outside zone \"{zone}\"; raise Snap, or move it in.",
            ErrorCodes.NeedsHeight => $"Several floors of zone \"{zone}\" lie at the start or the goal; give its height.",
            _ => $"No allowed point of zone \"{zone}\" is in sight; lower Margin, or avoid less.",
        });
    }
}
