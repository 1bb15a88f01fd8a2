#nullable enable
using System.Linq;

namespace Zonekeeper
{
    /// <summary>One step of <see cref="ZoneShape.Composed"/>. It stands for the union of the zones that it names.</summary>
    public sealed class ComposeStep
    {
        private ComposeStep(string field, string[] names) => Fields = new Fields { [field] = names.ToArray() };

        internal Fields Fields { get; }

        /// <summary>Adds these zones.</summary>
        public static ComposeStep Add(params string[] zones) => new("add", zones);

        /// <summary>Takes these zones away.</summary>
        public static ComposeStep Subtract(params string[] zones) => new("subtract", zones);

        /// <summary>Keeps only what is also in one of these zones.</summary>
        public static ComposeStep Intersect(params string[] zones) => new("intersect", zones);

        /// <summary>Adds the zones with any of these tags. No tag selects a composed zone.</summary>
        public static ComposeStep AddTag(params string[] tags) => new("add_tag", tags);

        /// <summary>Takes away the zones with any of these tags.</summary>
        public static ComposeStep SubtractTag(params string[] tags) => new("subtract_tag", tags);

        /// <summary>Keeps only what is also in a zone with any of these tags.</summary>
        public static ComposeStep IntersectTag(params string[] tags) => new("intersect_tag", tags);
    }
}
