declare const SwaggerUIBundle: (options: object) => void;

SwaggerUIBundle({ url: new URL("openapi.json", location.href).href, dom_id: "#docs", validatorUrl: null });
