import type { FastifyDynamicSwaggerOptions } from "@fastify/swagger";
import { jsonSchemaTransform } from "fastify-type-provider-zod";

interface FormOperation {
  requestBody: { content: Record<string, { schema: { properties: object } }> };
}

const files = { type: "array", items: { type: "string", contentMediaType: "application/pdf" } };

/** The document is made from the routes' own schemas. */
export const openApiOptions: FastifyDynamicSwaggerOptions = {
  openapi: {
    openapi: "3.1.0",
    info: { title: "Carrel", version: "1" },
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
    security: [{ token: [] }],
  },
  transform: jsonSchemaTransform,
  /** A form's files are taken out before its fields are checked, so no schema tells of them. */
  transformObject(document) {
    if (!("openapiObject" in document)) return document.swaggerObject;
    const operation: unknown = document.openapiObject.paths?.["/v1/tasks"]?.post;
    const { content } = (operation as FormOperation).requestBody;
    const fields = content["application/json"]?.schema;
    content["multipart/form-data"] = { schema: { ...fields, properties: { ...fields?.properties, files } } };
    return document.openapiObject;
  },
};
