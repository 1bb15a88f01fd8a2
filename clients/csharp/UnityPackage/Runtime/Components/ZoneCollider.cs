#nullable enable
using System;
using UnityEngine;

namespace Zonekeeper.Components
{
    /// <summary>
    /// Registers this object's colliders as one zone, and follows their changes. Its outline is the one that importing the scene
    /// gives, since it is the importer that works it out.
    /// </summary>
    [DefaultExecutionOrder(-100)]
    public sealed class ZoneCollider : PublishedZone
    {
        private const string NoCollider = "it has no box, circle, capsule, polygon, composite or sphere collider, or character controller";

        private Reader? reader;
        private bool hasWarned;

        /// <summary>Unity calls this.</summary>
        public ZoneCollider() : base(checkInterval: 0.5f) { }

        private protected override ZoneShape? WorldShape(bool isDue)
        {
            if (reader == null)
            {
                reader = new Reader();
                reader.Failed += Warn;
            }
            if (isDue)
            {
                reader.Scene = ColliderScene.Of(this);
                if (reader.Scene == null && !hasWarned) Warn(new InvalidOperationException(NoCollider));
                hasWarned = reader.Scene == null;
            }
            return reader.Update() || isDue ? reader.Shape : null;
        }

        private protected override void Stopped()
        {
            reader?.Dispose();
            reader = null;
        }

        /// <summary>Has the importer read the latest scene, unless it has already.</summary>
        private sealed class Reader : FrameHelper
        {
            private string? read;

            public string? Scene { get; set; }

            public ZoneShape? Shape { get; private set; }

            /// <summary>Says whether there is a new shape.</summary>
            public bool Update()
            {
                var before = Shape;
                if (Poll() && Scene is string scene && scene != read)
                {
                    Start(cancellation => ZonekeeperConnection.Client.PreviewSceneAsync(scene, cancellation), shape => (read, Shape) = (scene, shape));
                    // In process, the answer is there already.
                    Poll();
                }
                return Shape != before;
            }
        }
    }
}
