#nullable enable
using System.Collections.Generic;

namespace Zonekeeper
{
    /// <summary>One mover's step.</summary>
    public sealed class Move
    {
        /// <summary>Where it is now.</summary>
        public ZonePoint To { get; set; }

        /// <summary>Where it was; null for a teleport or a first appearance.</summary>
        public ZonePoint? From { get; set; }

        /// <summary>
        /// Its zones, as the last <see cref="Transition"/> gave them; null to look them up at <see cref="From"/>.
        /// </summary>
        public IReadOnlyList<string>? Zones { get; set; }

        internal Fields ToFields() => new() { ["from"] = From, ["to"] = To, ["zones"] = Zones };
    }

    /// <summary>What counts as entering and leaving.</summary>
    public sealed class TransitionOptions
    {
        /// <summary>A mover stays in a zone until it is more than this far outside.</summary>
        public double? ExitMargin { get; set; }

        /// <summary>Only the zones with any of these tags.</summary>
        public IReadOnlyList<string>? Tags { get; set; }

        internal static Fields ToFields(TransitionOptions? options) => new() { ["exit_margin"] = options?.ExitMargin, ["tag"] = options?.Tags };
    }

    /// <summary>What one step did.</summary>
    public sealed class Transition
    {
        /// <summary>How many lists each has in a packed reply.</summary>
        internal const int ListCount = 4;

        internal Transition(Json json)
        {
            Zones = json.Texts("zones");
            Entered = json.Texts("entered");
            Left = json.Texts("left");
            Crossed = json.Texts("crossed");
        }

        private Transition(PackedLists lists)
        {
            Zones = lists.Next();
            Entered = lists.Next();
            Left = lists.Next();
            Crossed = lists.Next();
        }

        /// <summary>The zones that the mover is now in.</summary>
        public IReadOnlyList<string> Zones { get; }

        /// <summary>Those that it was not in before.</summary>
        public IReadOnlyList<string> Entered { get; }

        /// <summary>The zones that it is no longer in.</summary>
        public IReadOnlyList<string> Left { get; }

        /// <summary>The zones that it passed right through.</summary>
        public IReadOnlyList<string> Crossed { get; }

        internal static Transition[] ReadAll(PackedLists lists, int count)
        {
            var results = new Transition[count];
            for (var i = 0; i < count; i++) results[i] = new Transition(lists);
            return results;
        }
    }
}
