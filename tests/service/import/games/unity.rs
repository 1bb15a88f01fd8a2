//! The tilemap colliders and static colliders of a Unity scene, read with a general YAML parser.

use std::collections::HashMap;

use super::*;

/// Each object's class and fields, by its id.
type Objects = HashMap<i64, (String, Value)>;

fn id(reference: &Value) -> i64 {
    reference["fileID"].as_i64().unwrap_or(0)
}

fn vector(value: &Value) -> [f64; 4] {
    ["x", "y", "z", "w"].map(|axis| value[axis].as_f64().unwrap_or(0.0))
}

/// The prefab whose `.meta` file has a GUID.
fn find_prefab(folder: &Path, guid: &str) -> Option<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).find_map(|path| match path.is_dir() {
        true => find_prefab(&path, guid),
        false => (path.extension()? == "meta" && text(&path).contains(guid)).then(|| path.with_extension("")),
    })
}

/// With each prefab instance copied in, under ids that are mixed with the instance's.
fn objects(assets: &Path, path: &Path) -> Objects {
    let (mut objects, mut instances, mut aliases) = (Objects::new(), Vec::new(), HashMap::new());
    for document in text(path).split("\n--- ").skip(1) {
        let (header, body) = document.split_once('\n').unwrap();
        let (class, own) =
            (body.split_once(':').unwrap().0, header.split(['&', ' ']).nth(2).unwrap().trim().parse().unwrap());
        if !["GameObject", "Transform", "Collider", "Rigidbody", "Tilemap", "Prefab"]
            .iter()
            .any(|it| class.contains(it))
        {
            continue;
        }
        // A GUID may look like a number, and is not one.
        let fields = yaml_serde::from_str::<Value>(&body.replace("guid: ", "guid: g")).unwrap()[class].take();
        if header.contains("stripped") {
            aliases
                .insert(own, (id(&fields["m_PrefabInstance"]) ^ id(&fields["m_CorrespondingSourceObject"])) & i64::MAX);
        } else if class == "PrefabInstance" {
            instances.push((own, fields));
        } else {
            objects.insert(own, (class.into(), fields));
        }
    }
    for (instance, fields) in instances {
        let Some(prefab) = find_prefab(assets, &fields["m_SourcePrefab"]["guid"].as_str().unwrap()[1..]) else {
            continue;
        };
        let mut inner = self::objects(assets, &prefab);
        for change in fields["m_Modification"]["m_Modifications"].as_array().unwrap() {
            let pointer = format!("/{}", change["propertyPath"].as_str().unwrap().replace('.', "/"));
            if let Some(field) = inner.get_mut(&id(&change["target"])).and_then(|(_, it)| it.pointer_mut(&pointer)) {
                *field = change["value"].clone();
            }
        }
        for (own, (class, mut object)) in inner {
            for link in ["m_GameObject", "m_Father"] {
                let parent = id(&fields["m_Modification"]["m_TransformParent"]);
                let target = id(&object[link]);
                object[link]["fileID"] = if target == 0 { parent } else { (instance ^ target) & i64::MAX }.into();
            }
            objects.insert((instance ^ own) & i64::MAX, (class, object));
        }
    }
    for (_, object) in objects.values_mut() {
        for link in ["m_GameObject", "m_Father"] {
            let target = id(&object[link]);
            object[link]["fileID"] = (*aliases.get(&target).unwrap_or(&target)).into();
        }
    }
    objects
}

/// From a transform's coordinates to its parent's.
fn place(transform: &Value, point: [f64; 3]) -> [f64; 3] {
    let [position, q, scale] =
        ["m_LocalPosition", "m_LocalRotation", "m_LocalScale"].map(|key| vector(&transform[key]));
    let v = [0, 1, 2].map(|axis| point[axis] * scale[axis]);
    let cross = |v: [f64; 3]| [q[1] * v[2] - q[2] * v[1], q[2] * v[0] - q[0] * v[2], q[0] * v[1] - q[1] * v[0]];
    [0, 1, 2].map(|axis| position[axis] + v[axis] + 2.0 * (q[3] * cross(v)[axis] + cross(cross(v))[axis]))
}

pub fn obstacles(path: &Path) -> Vec<Obstacle> {
    let objects = objects(path.ancestors().find(|folder| folder.ends_with("Assets")).unwrap(), path);
    let beside = |component: &Value, class: &str| {
        let is_it =
            |(found, other): &&(String, Value)| found == class && other["m_GameObject"] == component["m_GameObject"];
        objects.values().find(is_it).map(|(_, fields)| fields)
    };
    let mut obstacles = Vec::new();
    for (class, collider) in objects.values().filter(|(class, it)| class.contains("Collider") && it["m_IsTrigger"] == 0)
    {
        let father = |transform: &&Value| objects.get(&id(&transform["m_Father"])).map(|(_, father)| father);
        let line: Vec<&Value> = std::iter::successors(beside(collider, "Transform"), father).collect();
        let is_inactive = |it: &Value| objects.get(&id(&it["m_GameObject"])).is_some_and(|it| it.1["m_IsActive"] == 0);
        let moves =
            |it: &Value| beside(it, "Rigidbody2D").or(beside(it, "Rigidbody")).is_some_and(|it| it["m_BodyType"] != 2);
        // A collider that is added to a model has no transform in any text file.
        if line.is_empty() || collider["m_Enabled"] == 0 || line.iter().any(|it| is_inactive(it) || moves(it)) {
            continue;
        }
        let is_2d = class.ends_with("2D");
        let (center, size) =
            (vector(&collider[if is_2d { "m_Offset" } else { "m_Center" }]), vector(&collider["m_Size"]));
        let (radius, height) = (collider["m_Radius"].as_f64().unwrap_or(0.0), collider["m_Height"].as_f64());
        let centered = |width: f64, depth: f64| rectangle([-width / 2.0, -depth / 2.0], [width, depth]);
        let (rings, height) = match class.as_str() {
            "TilemapCollider2D" => {
                let cell = |tile: &Value| rectangle([0, 1].map(|axis| vector(&tile["first"])[axis]), [1.0; 2]);
                (beside(collider, "Tilemap").unwrap()["m_Tiles"].as_array().unwrap().iter().map(cell).collect(), 0.0)
            }
            "BoxCollider2D" => (vec![centered(size[0], size[1])], 0.0),
            "BoxCollider" => (vec![centered(size[0], size[2])], size[1]),
            "CircleCollider2D" | "SphereCollider" | "CapsuleCollider" => {
                (vec![circle(radius)], height.unwrap_or(2.0 * radius))
            }
            // The floor, which is Unity's own plane.
            "MeshCollider" => (vec![centered(10.0, 10.0)], 0.0),
            other => panic!("{other} is not known"),
        };
        let to_world =
            |local: [f64; 3]| line.iter().fold([0, 1, 2].map(|i| local[i] + center[i]), |at, it| place(it, at));
        let on_plane = |[a, b]: [f64; 2]| {
            let [x, y, z] = to_world(if is_2d { [a, b, 0.0] } else { [a, 0.0, b] });
            [x, if is_2d { y } else { z }]
        };
        for ring in rings {
            let heights = [-0.5, 0.5].map(|end| to_world([0.0, end * height, 0.0])[1]);
            obstacles.push(Obstacle { heights, ..Obstacle::new(ring.into_iter().map(on_plane).collect()) });
        }
    }
    obstacles
}
