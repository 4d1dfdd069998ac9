export function teardown() {
  if (process.env.REVECTOR_TEST_ELASTICSEARCH) return;
  console.log(
    "Left out: every test on Elasticsearch. To include them, run `npm run elasticsearch` and set REVECTOR_TEST_ELASTICSEARCH=http://127.0.0.1:9200.",
  );
}
