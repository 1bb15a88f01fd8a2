#nullable enable
using System.Collections.Generic;

namespace Zonekeeper
{
    /// <summary>How a level file is imported.</summary>
    public sealed class ImportOptions
    {
        /// <summary>Names the file. Importing it again deletes the zones that it made and no longer has.</summary>
        public string? Source { get; set; }

        /// <summary>The level's path among several files. What is sent is then <c>{"files": {path: base64}}</c>.</summary>
        public string? File { get; set; }

        /// <summary>The file's full path, which tells it from other files of its name.</summary>
        public string? Path { get; set; }

        /// <summary>It is the file that was imported under <see cref="Source"/> before, even if it has moved or is wholly changed.</summary>
        public bool SameFile { get; set; }

        /// <summary>Uses only these options. By default, a file keeps the <c>walkable</c>, tile layers and solids of its last import.</summary>
        public bool ForgetOptions { get; set; }

        /// <summary>Lifts the limits on one request, to restore an export that is over them.</summary>
        public bool Large { get; set; }

        /// <summary>Such as <c>tiled</c> or <c>geojson</c>; by default, told from the content.</summary>
        public string? Format { get; set; }

        /// <summary>Added to every zone.</summary>
        public IReadOnlyList<string>? Tags { get; set; }

        /// <summary>Starts every id.</summary>
        public string? Prefix { get; set; }

        /// <summary>The plane of every zone.</summary>
        public ZonePlane? Plane { get; set; }

        /// <summary>Tile layers whose tiles also become a zone, by name; <c>*</c> is every layer.</summary>
        public IReadOnlyList<string>? TileLayers { get; set; }

        /// <summary>Also makes the zone <c>walkable</c>: the level's navigation regions, or else its extent, less what is solid.</summary>
        public bool Walkable { get; set; }

        /// <summary>What blocks in this game, such as a layer, a property or <c>name=value</c>. See <see cref="ImportResult.Candidates"/>.</summary>
        public IReadOnlyList<string>? Solid { get; set; }

        /// <summary>What does not block. It wins over <see cref="Solid"/>.</summary>
        public IReadOnlyList<string>? NotSolid { get; set; }

        /// <summary>Imports points, and objects of no size, as circles of this radius.</summary>
        public double? PointRadius { get; set; }

        /// <summary>Answers without storing.</summary>
        public bool DryRun { get; set; }

        /// <summary>A dry run's <see cref="ImportResult.Plan"/>. The import then does exactly that, or fails.</summary>
        public string? Plan { get; set; }

        internal Fields ToFields() => new()
        {
            ["source"] = Source,
            ["file"] = File,
            ["path"] = Path,
            ["same_file"] = SameFile ? true : null,
            ["forget_options"] = ForgetOptions ? true : null,
            ["large"] = Large ? true : null,
            ["format"] = Format,
            ["tag"] = Tags,
            ["prefix"] = Prefix,
            ["plane"] = Plane,
            ["tile_layer"] = TileLayers,
            ["walkable"] = Walkable ? true : null,
            ["solid"] = Solid,
            ["not_solid"] = NotSolid,
            ["point_radius"] = PointRadius,
            ["dry_run"] = DryRun,
            ["plan"] = Plan,
        };
    }

    /// <summary>A layer of tiles in an imported level.</summary>
    public sealed class ImportedTileLayer
    {
        internal ImportedTileLayer(Json json)
        {
            Name = json["name"].Text;
            SourceObject = json["source_object"].Text;
            Tiles = json["tiles"].Integer;
            IsSolid = json["solid"].Flag;
            IsImported = json["imported"].Flag;
        }

        /// <summary>Its name in the editor.</summary>
        public string Name { get; }

        /// <summary>The editor's id or node path for it, which <see cref="ImportOptions.TileLayers"/> takes too.</summary>
        public string SourceObject { get; }

        /// <summary>How many of its cells hold a tile.</summary>
        public long Tiles { get; }

        /// <summary>Whether some of its tiles block. Those are a zone with no option.</summary>
        public bool IsSolid { get; }

        /// <summary>Whether <see cref="ImportOptions.TileLayers"/> asked for it.</summary>
        public bool IsImported { get; }
    }

    /// <summary>What an import did.</summary>
    public sealed class ImportResult
    {
        internal ImportResult(Json json)
        {
            Zones = ZoneSummary.ReadAll(json);
            Deleted = json.Texts("deleted");
            Overwritten = json.Texts("overwritten");
            Copies = json["copies"].Integer;
            Skipped = json.List("skipped", skipped => (skipped["name"].Text, skipped["reason"].Text));
            TileLayers = json.List("tile_layers", layer => new ImportedTileLayer(layer));
            Warnings = json.Texts("warnings");
            Candidates = json.Texts("candidates");
            Changes = json.List("changes", zone => (zone["world"].Text, zone["id"].Text, zone["change"].Text));
            Plan = json.Find("plan")?.Text;
        }

        /// <summary>The file's zones.</summary>
        public IReadOnlyList<ZoneSummary> Zones { get; }

        /// <summary>The ids of the zones that the file no longer has.</summary>
        public IReadOnlyList<string> Deleted { get; }

        /// <summary>The ids of the zones that it replaced, and that something else had changed.</summary>
        public IReadOnlyList<string> Overwritten { get; }

        /// <summary>How many copies of worlds an export has brought back.</summary>
        public long Copies { get; }

        /// <summary>The file's objects that made no zone.</summary>
        public IReadOnlyList<(string Name, string Reason)> Skipped { get; }

        /// <summary>Every tile layer of the file, imported or not.</summary>
        public IReadOnlyList<ImportedTileLayer> TileLayers { get; }

        /// <summary>Where the zones are not exactly what the game has.</summary>
        public IReadOnlyList<string> Warnings { get; }

        /// <summary>The marks in the file that <see cref="ImportOptions.Solid"/> could name, the likeliest first.</summary>
        public IReadOnlyList<string> Candidates { get; }

        /// <summary>Each zone that is <c>created</c>, <c>changed</c> or <c>deleted</c>.</summary>
        public IReadOnlyList<(string World, string Id, string Change)> Changes { get; }

        /// <summary>After a dry run, what to set <see cref="ImportOptions.Plan"/> to.</summary>
        public string? Plan { get; }
    }
}
