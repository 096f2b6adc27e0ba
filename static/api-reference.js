const reference = document.getElementById("reference");

// Swagger UI's links lead to #/path, which only its script understands. Give each a real target.
const withTarget = (Link, { React }) => (props) =>
  React.createElement("span", { id: `/${props.path}` }, React.createElement(Link, props));

SwaggerUIBundle({
  plugins: [() => ({ wrapComponents: { DeepLink: withTarget } })],
  domNode: reference,
  url: reference.dataset.schema,
  deepLinking: true,
  docExpansion: "none",
  defaultModelsExpandDepth: 0,
  filter: true,
  tagsSorter: "alpha",
  validatorUrl: null,
  // Lets someone who is signed in try a request without a token.
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = reference.dataset.csrf;
    return request;
  },
});
