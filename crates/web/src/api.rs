//! The API's description: the OpenAPI document, and a page that is made from it.

use askama::Template;
use axum::{Json, Router, routing::get};
use serde_json::{Value, json};
use utoipa::{OpenApi, openapi::InfoBuilder};
use utoipa_axum::router::OpenApiRouter;

use crate::{
    app::App,
    http::{ErrorBody, render},
};

/// What any route may answer, so that none needs to say it.
const COMMON_ERRORS: [(&str, &str); 5] = [
    ("400", "An argument cannot be read"),
    ("404", "There is no such thing"),
    ("413", "The body is over 256 KiB"),
    ("429", "Too much at once; `Retry-After` gives the seconds to wait"),
    ("503", "The database is away"),
];

/// And any of the admin's.
const ADMIN_ERRORS: [(&str, &str); 2] = [
    ("401", "The bearer token is missing or wrong, or the hill has none"),
    ("409", "It cannot be done as things stand, as when a run is under way"),
];

#[derive(OpenApi)]
#[openapi(components(schemas(ErrorBody, hill::Category, hill::Segment, style::Style)))]
struct CommonSchemas;

#[derive(Template)]
#[template(path = "api.html")]
struct Reference {
    site: String,
    operations: Vec<Operation>,
    schemas: Vec<(String, String, Vec<Field>)>,
}

#[derive(Clone)]
struct Operation {
    method: String,
    path: String,
    summary: String,
    description: String,
    arguments: Vec<Field>,
    replies: Vec<Field>,
}

/// An argument, a reply or a member of an object.
#[derive(Clone)]
struct Field {
    name: String,
    kind: String,
    description: String,
}

/// Adds the document and the page that describe `routes`.
pub fn with_reference(routes: OpenApiRouter<App>) -> Router<App> {
    let (router, mut described) = routes.split_for_parts();
    described.merge(CommonSchemas::openapi());
    described.info = InfoBuilder::new()
        .title("DynaHill")
        .version(env!("CARGO_PKG_VERSION"))
        .description(Some("A Core War hill with sumo rankings."))
        .build();
    let mut document = json!(described);
    add_errors(&mut document, "/api/v1/admin/", &ADMIN_ERRORS);
    let operations = operations(&document);
    let schemas: Vec<_> = members(&document["components"]["schemas"])
        .map(|(name, schema)| (name.clone(), about(schema), fields(schema)))
        .collect();
    add_errors(&mut document, "/", &COMMON_ERRORS);
    let page = async move |app: App| render(&Reference { site: app.url(""), operations, schemas });
    router.route("/api/v1/openapi.json", get(Json(document))).route("/api", get(page))
}

fn add_errors(document: &mut Value, prefix: &str, errors: &[(&str, &str)]) {
    let content = json!({"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}});
    let paths = document["paths"].as_object_mut().into_iter().flatten();
    let paths = paths.filter(|(path, _)| path.starts_with(prefix));
    for operation in paths.filter_map(|(_, it)| it.as_object_mut()).flat_map(|it| it.values_mut()) {
        for (status, description) in errors {
            let reply = &mut operation["responses"][status];
            if reply.is_null() {
                *reply = json!({"description": description, "content": content});
            }
        }
    }
}

fn operations(document: &Value) -> Vec<Operation> {
    let argument = |argument: &Value| Field {
        name: words(&argument["name"]),
        kind: kind(&argument["schema"]),
        description: words(&argument["description"]),
    };
    let reply = |(status, reply): (&String, &Value)| Field {
        name: status.clone(),
        kind: members(&reply["content"]).map(|(_, body)| kind(&body["schema"])).collect(),
        description: words(&reply["description"]),
    };
    let all = members(&document["paths"]).flat_map(|(path, methods)| {
        members(methods).map(move |(method, operation)| Operation {
            method: method.to_uppercase(),
            path: path.clone(),
            summary: words(&operation["summary"]),
            description: words(&operation["description"]),
            arguments: items(&operation["parameters"]).map(argument).collect(),
            replies: members(&operation["responses"]).map(reply).collect(),
        })
    });
    all.collect()
}

fn fields(schema: &Value) -> Vec<Field> {
    if schema["$ref"].is_string() {
        let description = "All members of this type.".to_owned();
        return vec![Field { name: "…".to_owned(), kind: kind(schema), description }];
    }
    let own = members(&schema["properties"]).map(|(name, member)| Field {
        name: name.clone(),
        kind: kind(member),
        description: about(member),
    });
    items(&schema["allOf"]).flat_map(fields).chain(own).collect()
}

fn about(schema: &Value) -> String {
    let choices: Vec<_> = items(&schema["enum"]).map(|it| format!("`{}`", words(it))).collect();
    let inner = items(&schema["oneOf"]).map(about).collect::<String>();
    format!("{}{inner} {}", words(&schema["description"]), choices.join(", "))
}

/// A schema's type in a few words.
fn kind(schema: &Value) -> String {
    let name = |name: &Value| match name.as_str() {
        Some("array") => format!("list of {}", kind(&schema["items"])),
        _ => words(name),
    };
    match (&schema["$ref"], &schema["type"]) {
        (Value::String(path), _) => path.rsplit('/').next().unwrap_or_default().to_owned(),
        (_, Value::Array(names)) => names.iter().map(name).collect::<Vec<_>>().join(" or "),
        (_, Value::Null) if schema["allOf"].is_array() => "object".to_owned(),
        (_, Value::Null) => items(&schema["oneOf"]).map(kind).collect::<Vec<_>>().join(" or "),
        (_, single) => name(single),
    }
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn words(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
