#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Net.Http;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Zonekeeper
{
    // Reading and writing zones. A write that takes ifRevision happens only if the zone still has that revision.
    public sealed partial class ZonekeeperClient
    {
        private static readonly HttpMethod Patch = new("PATCH");

        /// <summary>A zone's summary, with its definition.</summary>
        public Task<ZoneSummary> GetZoneAsync(string zone, CancellationToken cancellation = default) =>
            GetAsync(ZonePath(zone), null, ZoneSummary.Read, cancellation);

        /// <summary>A zone's rings and triangles, in world coordinates.</summary>
        public Task<ZoneMesh> GetMeshAsync(string zone, CancellationToken cancellation = default) =>
            GetAsync(ZonePath(zone, "/mesh"), null, json => new ZoneMesh(json), cancellation);

        /// <summary>The rings and triangles of the very area that movement with these options uses.</summary>
        public Task<ZoneMesh> GetMeshAsync(string zone, AreaOptions area, CancellationToken cancellation = default) =>
            GetAsync(ZonePath(zone, "/mesh"), area.ShapeFields(new Fields()), json => new ZoneMesh(json), cancellation);

        /// <summary>All the world's zones, or those with a tag, by id.</summary>
        public async Task<IReadOnlyList<ZoneSummary>> ListZonesAsync(string? tag = null, CancellationToken cancellation = default)
        {
            static (ZoneSummary[] Zones, string? Next) Page(Json json) => (ZoneSummary.ReadAll(json), json.Find("next")?.Text);
            var zones = new List<ZoneSummary>();
            string? after = null;
            do
            {
                var query = new Fields { ["tag"] = tag, ["after"] = after };
                var page = await GetAsync("zones", query, Page, cancellation).ConfigureAwait(false);
                zones.AddRange(page.Zones);
                after = page.Next;
            }
            while (after != null);
            return zones;
        }

        /// <summary>Every world, by name.</summary>
        public Task<WorldSummary[]> ListWorldsAsync(CancellationToken cancellation = default) =>
            ReadAsync(
                new Call(HttpMethod.Get, "worlds", new Fields()),
                json => json.List("worlds", world => new WorldSummary(world)),
                cancellation);

        /// <summary>Creates a zone, unless its id is taken. Never retried.</summary>
        public Task<ZoneSummary> CreateZoneAsync(ZoneDefinition definition, CancellationToken cancellation = default) =>
            ReadAsync(SingleWrite(HttpMethod.Post, "zones").WithJson(definition.ToJson()), ZoneSummary.Read, cancellation);

        /// <summary>Creates all of the zones, or none. Never retried.</summary>
        public Task<ZoneSummary[]> CreateZonesAsync(
            IEnumerable<ZoneDefinition> definitions, CancellationToken cancellation = default)
        {
            var body = new Fields { ["zones"] = definitions.Select(definition => definition.ToFields()) };
            return ReadAsync(SingleWrite(HttpMethod.Post, "zones").WithJson(body.ToJson()), ZoneSummary.ReadAll, cancellation);
        }

        /// <summary>Creates or replaces a zone. Retried unless it names a revision.</summary>
        public Task<ZoneSummary> PutZoneAsync(
            string zone, ZoneDefinition definition, long? ifRevision = null, CancellationToken cancellation = default) =>
            PutZoneAsync(zone, definition.ToJson(), ifRevision, cancellation);

        /// <summary>Creates or replaces a zone from JSON, such as <see cref="ZoneSummary.DefinitionJson"/>.</summary>
        public Task<ZoneSummary> PutZoneAsync(
            string zone, string definitionJson, long? ifRevision = null, CancellationToken cancellation = default) =>
            ReadAsync(
                NewCall(HttpMethod.Put, ZonePath(zone)).WithJson(definitionJson).Writing(ifRevision),
                ZoneSummary.Read,
                cancellation);

        /// <summary>
        /// Changes those parts of a zone that are set in <paramref name="changes"/>. Retried unless it names a revision.
        /// </summary>
        public Task<ZoneSummary> PatchZoneAsync(
            string zone, ZoneDefinition changes, long? ifRevision = null, CancellationToken cancellation = default) =>
            PatchZoneAsync(zone, changes.ToJson(), ifRevision, cancellation);

        /// <summary>Applies a JSON merge patch, in which <c>null</c> removes a field.</summary>
        public Task<ZoneSummary> PatchZoneAsync(
            string zone, string patchJson, long? ifRevision = null, CancellationToken cancellation = default) =>
            ReadAsync(NewCall(Patch, ZonePath(zone)).WithJson(patchJson).Writing(ifRevision), ZoneSummary.Read, cancellation);

        /// <summary>
        /// Changes many zones in one revision, or none of them, and counts those that now differ. Each of
        /// <paramref name="changes"/> has the <see cref="ZoneDefinition.Id"/> of its zone. Never retried: the count would
        /// be wrong, and the next tick's patch takes the place of one that is lost.
        /// </summary>
        public Task<long> PatchZonesAsync(IEnumerable<ZoneDefinition> changes, CancellationToken cancellation = default)
        {
            var body = new Fields { ["zones"] = changes.Select(change => change.ToFields()) };
            return ReadAsync(SingleWrite(Patch, "zones").WithJson(body.ToJson()), json => json["changed"].Integer, cancellation);
        }

        /// <summary>
        /// Makes a zone <paramref name="toJson"/>, if it still is <paramref name="fromJson"/>. Each is a definition, such as
        /// <see cref="ZoneSummary.DefinitionJson"/>, or null for no zone. With another id it is renamed, in the steps of composed
        /// zones too. Swapping the two undoes it.
        /// </summary>
        public Task EditZoneAsync(string? fromJson, string? toJson, CancellationToken cancellation = default)
        {
            var body = $"{{\"from\":{fromJson ?? "null"},\"to\":{toJson ?? "null"}}}";
            return ReadAsync(NewCall(HttpMethod.Post, "edit").WithJson(body).Writing(null), json => json["changed"].Flag, cancellation);
        }

        /// <summary>Deletes a zone; one that is already gone is no error. Retried unless it names a revision.</summary>
        public async Task DeleteZoneAsync(string zone, long? ifRevision = null, CancellationToken cancellation = default)
        {
            try
            {
                var call = NewCall(HttpMethod.Delete, ZonePath(zone)).Writing(ifRevision);
                await transport.SendAsync(call, cancellation).ConfigureAwait(false);
            }
            catch (ZonekeeperException error) when (error.Code == ErrorCodes.ZoneNotFound)
            {
                // Perhaps by this call's own first attempt.
            }
        }

        /// <summary>Deletes the world's zones that have a tag, and counts them. Never retried.</summary>
        public Task<long> DeleteTaggedAsync(string tag, CancellationToken cancellation = default) =>
            DeleteManyAsync(new Fields { ["tag"] = Required(tag, nameof(tag)) }, cancellation);

        /// <summary>Deletes the world, if there is one, and counts its zones. Never retried.</summary>
        public Task<long> DeleteWorldAsync(CancellationToken cancellation = default) => DeleteManyAsync(null, cancellation);

        /// <summary>Stores all the zones of a level file, or none. Never retried.</summary>
        public Task<ImportResult> ImportAsync(
            byte[] file, ImportOptions? options = null, CancellationToken cancellation = default)
        {
            var call = SingleWrite(HttpMethod.Post, "import", options?.ToFields());
            call.Body = file;
            if (options?.DryRun == true) call.Effect = Effect.Query;
            return ReadAsync(call, json => new ImportResult(json), cancellation);
        }

        /// <summary>The world's zones, or those with a tag, as a file that imports to the same zones.</summary>
        public async Task<byte[]> ExportAsync(string? tag = null, CancellationToken cancellation = default)
        {
            var call = NewCall(HttpMethod.Get, "export", new Fields { ["tag"] = tag });
            return (await transport.SendAsync(call, cancellation).ConfigureAwait(false)).Body;
        }

        /// <summary>Imports a file of any size, each zone into the world that it names.</summary>
        internal Task<Reply> RestoreAsync(byte[] file) => transport.SendAsync(
            new Call(HttpMethod.Post, "import", new Fields { ["large"] = true }) { Body = file, Effect = Effect.SingleWrite }, default);

        /// <summary>The shape of the one zone that importing a Unity scene would make. Nothing is stored.</summary>
        internal Task<ZoneShape> PreviewSceneAsync(string scene, CancellationToken cancellation)
        {
            // In a world of its own, its id and its plane can clash with no stored zone's.
            var query = new Fields { ["format"] = "unity", ["world"] = "zonekeeper:preview", ["dry_run"] = true, ["definitions"] = true };
            var call = new Call(HttpMethod.Post, "import", query) { Body = Encoding.UTF8.GetBytes(scene), WaitsForOwnWrites = false };
            return ReadAsync(call, json => json.List("zones", ZoneShape.Of) is { Length: 1 } shapes ? shapes[0] : throw new FormatException("it has not one zone"), cancellation);
        }

        /// <summary>The rings of each of the world's first thousand zones, or of those with any of some tags.</summary>
        internal Task<ZonePoint[][][]> GetOutlinesAsync(IReadOnlyList<string> tags, CancellationToken cancellation) =>
            GetAsync(
                "zones",
                new Fields { ["tag"] = tags, ["rings"] = true, ["limit"] = 1000 },
                json => json.List("zones", zone => zone.List("rings", ring => ring.Points("points"))),
                cancellation);

        /// <summary>Whether the server has the zone now, even if its store has been wiped since this client last wrote.</summary>
        internal async Task<bool> HasZoneAsync(string zone, CancellationToken cancellation)
        {
            // Of the routes that need the zone, this has the smallest reply. All three axes suit any plane.
            var call = NewCall(HttpMethod.Get, ZonePath(zone, "/contains"), new Fields().WithAxes("", new ZonePoint(0, 0, 0)));
            call.WaitsForOwnWrites = false;
            try
            {
                await transport.SendAsync(call, cancellation).ConfigureAwait(false);
                return true;
            }
            catch (ZonekeeperException error) when (error.Status == 404)
            {
                return false;
            }
        }

        private Task<long> DeleteManyAsync(Fields? query, CancellationToken cancellation) =>
            ReadAsync(SingleWrite(HttpMethod.Delete, "zones", query), json => json["deleted"].Integer, cancellation);

        private Call SingleWrite(HttpMethod method, string path, Fields? query = null)
        {
            var call = NewCall(method, path, query);
            call.Effect = Effect.SingleWrite;
            return call;
        }
    }
}
