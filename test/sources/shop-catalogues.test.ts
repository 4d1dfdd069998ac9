// Invented rows in the shape of each platform's catalogue export.
import { describe, expect, test } from "vitest";
import { file, jsonLines, lines, read } from "./files.js";

const readItems = (...rows: string[]) => read({ items: [file(lines(...rows))] });
const listed = ({ items }: Awaited<ReturnType<typeof read>>) =>
  items.filter(({ hidden, inCatalogue }) => inCatalogue && !hidden).map(({ id }) => id);

describe("WooCommerce", () => {
  test("lists a product only if it is published and not hidden", async () => {
    const states = [
      "1,visible",
      "1,catalog",
      "1,search",
      ",",
      "1,hidden",
      "0,visible",
      "-1,visible",
      "'-1,visible",
      "2,visible",
    ];
    const rows = states.map((state, id) => `${id},"simple, virtual",Lamp ${id},${state}`);
    const result = await readItems("ID,Type,Name,Published,Visibility in catalog", ...rows);
    expect([listed(result), result.report.sources[0].platform]).toEqual([["0", "1", "2", "3"], "WooCommerce"]);
  });

  const header = "ID,Type,SKU,Name,Published,In stock?,Stock,Regular price,Parent";
  const variations = [
    '51,"variation, downloadable, virtual",L-RED,Lamp - Red,1,0,2,"19,50",id:50',
    "52,variation,,Lamp - Blue,1,1,3,24,LAMP",
    "53,variation,L-OLD,Lamp - Grey,0,1,9,1,LAMP",
    "54,subscription_variation,,Lamp - Green,1,backorder,parent,24,LAMP",
    "61,variation,,Desk - Oak,1,1,,90,id:60",
    "62,variation,,Desk - Ash,1,1,,90,",
  ];

  test("gives a product the prices, stock and codes of its variations, from any file and in any order", async () => {
    const items = [file(lines(header, ...variations)), file(lines(header, "50,variable,LAMP,Lamp,1,,,,"))];
    const result = await read({
      items,
      reviews: [["L-RED", "52", "L-OLD"].map((item, user) => ({ user, item, rating: 5 }))],
    });
    expect(result.items).toMatchObject([
      { id: "50", attributes: { "Regular price": [19.5, 24], Stock: 5, "In stock?": 1 } },
    ]);
    expect(result.reviews.map(({ item }) => item)).toEqual(["50", "50", "50"]);
    expect(result.report.dropped).toEqual({ "variant of a product": 4, "variant without its product": 2 });
  });

  test("finds parents where the SKU is the id", async () => {
    const items = [file(lines(header, "50,variable,LAMP,Lamp,1,,,,", ...variations.slice(0, 2)))];
    const result = await read({ items, columns: { "items.id": "SKU" } });
    expect(result.items).toMatchObject([{ id: "LAMP", aliases: ["50", "51", "L-RED", "52"] }]);
  });

  test("undoes escapes, and reads category paths and named attributes", async () => {
    const { items } = await readItems(
      "ID,Type,Name,Published,Short description,Description,Categories,Attribute 1 name,Attribute 1 value(s)",
      `1,simple,'+Plus Lamp,1,'- Dimmable,Bright.\\nSaves to C:\\\\new,"Home > Light > Desk, Odds\\, ends",Colour,"Red, Blue"`,
    );
    expect(items[0]).toMatchObject({ title: "+Plus Lamp", description: "Bright.\nSaves to C:\\new\n- Dimmable" });
    expect(items[0].attributes).toMatchObject({
      Categories: ["Home > Light > Desk", "Home", "Home > Light", "Light", "Desk", "Odds, ends"],
      Colour: ["Red", "Blue"],
    });
  });

  test("reads chosen columns in a known language, under both names", async () => {
    const result = await readItems(
      "ID,Typ,Name,Veröffentlicht,Beschreibung,Regulärer Preis,Kategorien,Übergeordnetes Produkt",
      "1,variable,Lampe,1,Hell.\\nWarm.,,Wohnen > Licht,",
      "2,variation,Lampe - Rot,1,,20,,id:1",
      "3,simple,Tisch,-1,,90,Wohnen,",
    );
    expect(listed(result)).toEqual(["1"]);
    expect(result.items[0]).toMatchObject({ description: "Hell.\nWarm.", attributes: { "Regulärer Preis": 20 } });
    expect(result.publicAttributes.sort()).toEqual(["Categories", "Regular price"]);
  });

  test("reads a full export in any language by position", async () => {
    const names = Array.from({ length: 39 }, (_, at) => (at ? `欄${at}${at >= 18 && at < 22 ? " (cm)" : ""}` : "ID"));
    const row = (cells: Record<number, string>) => names.map((_, at) => cells[at] ?? "").join(",");
    const result = await readItems(
      names.join(","),
      row({ 0: "1", 1: "variable", 2: "L", 3: "檯燈", 4: "1", 6: "visible", 8: "明亮", 26: "家居" }),
      row({ 0: "2", 1: "variation", 3: "檯燈 - 紅", 4: "1", 6: "visible", 25: "20", 32: "L" }),
      row({ 0: "3", 1: "simple", 3: "書桌", 4: "0", 6: "visible" }),
    );
    expect(listed(result)).toEqual(["1"]);
    expect(result.items[0]).toMatchObject({
      title: "檯燈",
      description: "明亮",
      attributes: { "Regular price": 20, Categories: ["家居"] },
    });
  });

  test("asks for the names of chosen columns in an unknown language", async () => {
    const items = [file(lines("ID,Tyyppi,Nimi,Julkaistu", "1,simple,Lamppu,1", "2,simple,Tuoli,2"))];
    await expect(read({ items })).rejects.toThrow("--column items.title=");
    await expect(read({ items, columns: { "items.title": "Nimi" } })).rejects.toThrow("--column items.published=");
    const columns = { "items.title": "Nimi", "items.published": "Julkaistu" };
    expect(listed(await read({ items, columns }))).toEqual(["1"]);
  });

  test("reads products from the REST API", async () => {
    const states = [
      ["publish", "visible"],
      ["publish", "hidden"],
      ["pending", "visible"],
      ["private", "visible"],
    ];
    const rows = states.map(([status, catalog_visibility], id) => ({
      id,
      name: "Lamp",
      type: "variable",
      status,
      catalog_visibility,
      parent_id: 0,
      variations: [100 + id],
    }));
    const result = await read({ items: [file(jsonLines(rows))] });
    expect([listed(result), result.items[0].aliases]).toEqual([["0"], ["100"]]);
  });
});

describe("Magento", () => {
  test("takes a store view's row as overrides, wherever it stands", async () => {
    const { items, report } = await readItems(
      "sku,store_view_code,name,description,categories,product_online,price",
      "A,fr,Lampe,,,,",
      'A,,Lamp,Bright,"Root/Home/Light,Root/Sale",1,20',
      "A,de,Leuchte,,,2,",
      ",,,,,,",
      "B,,Desk,Wide,,1,90",
      "B,default,,__EMPTY__VALUE__,,,80",
      "C,fr,Chaise,,,1,30",
    );
    expect(items).toMatchObject([
      { title: "Lamp", description: "Bright", attributes: { price: 20, product_online: 1 } },
      { title: "Desk", attributes: { price: 80 } },
      { title: "Chaise" },
    ]);
    expect(items[0].attributes.categories).toEqual([
      "Root/Home/Light",
      "Root/Home",
      "Home",
      "Light",
      "Root/Sale",
      "Sale",
    ]);
    expect(report).toMatchObject({ read: 6, kept: 3 });
  });

  test("folds children without a page into their parent, and hides the others", async () => {
    const items = [
      file(
        lines(
          "sku,name,product_online,visibility,price,qty,additional_attributes,configurable_variations,associated_skus",
          "L-R,Lamp-Red,1,Not Visible Individually,20.0000,2,,,",
          "L-B,Lamp-Blue,1,Nicht einzeln sichtbar,24.0000,3,,,",
          "L-G,Lamp-Grey,2,Not Visible Individually,1.0000,9,,,",
          'L,Lamp,1,"Catalog, Search",0,0,"material=Steel|Glass,note=Heavy, but small","sku=L-R,color=Red|sku=L-B,color=Blue|sku=L-G,color=Grey",',
          "P,Peg,1,Not Visible Individually,2,1,,,",
          "H,Hook,1,Search,3,1,,,",
          'S,Set,1,Catalog,,,,,"P=1.0000,H=2.0000"',
          "X,Part,1,1,5,1,,,",
          "Y,Gone,0,4,5,1,,,",
        ),
      ),
    ];
    const result = await read({
      items,
      reviews: [["L-R", "L-G", "P", "H"].map((sku, user) => ({ user, sku, rating: 4 }))],
    });
    expect(listed(result)).toEqual(["L", "H", "S"]);
    expect(result.reviews.map(({ item }) => item)).toEqual(["L", "L", "S", "H"]);
    expect(result.items[0].attributes).toMatchObject({
      price: [20, 24],
      qty: 5,
      material: ["Steel", "Glass"],
      note: ["Heavy, but small"],
    });
  });
});

test("Shopify's types are public, its tags are not, and its variants' codes lead to their product", async () => {
  const products = lines(
    "Title,URL handle,Product category,Type,Tags,Status,SKU,Barcode,Price",
    "Lamp,lamp,Home > Light,Desk lamp,\"clearance, brass\",active,'001,'4000000000017,20",
    ",lamp,,,,,SAME,,24",
    "Desk,desk,,Table,,active,SAME,,90",
    "Old lamp,old,,,,unlisted,'001,,5",
  );
  const reviews = [["001", "4000000000017", "SAME"].map((sku, user) => ({ user, sku, rating: 5 }))];
  const result = await read({ items: [file(products)], reviews });
  expect(result.reviews.map(({ item }) => item)).toEqual(["lamp", "lamp", "SAME"]);
  expect(result.publicAttributes).toEqual(["Product category", "Type", "Price"]);
  expect([listed(result), result.items[0].attributes["Product category"]]).toEqual([
    ["lamp", "desk"],
    ["Home > Light", "Home", "Light"],
  ]);
});

test.each(["", "g:"])("a Merchant feed's item groups are products, with the prefix %j", async (prefix) => {
  const rows = [
    ["id", "item_group_id", "title", "availability", "price", "link", "mpn"].map((name) => prefix + name),
    ["L1", "L", "Lamp - Red", "out of stock", "199.00 SEK", "https://shop.example/1", ""],
    ["L2", "L", "Lamp - Blue", "in stock", "1.249,50 SEK", "https://shop.example/2", ""],
    ["D", "", "Desk", "backorder", "15000 JPY", "https://shop.example/3", "AMD 5600"],
  ];
  const { items, report } = await readItems(...rows.map((cells) => cells.join("\t")));
  expect(items).toMatchObject([
    { id: "D", attributes: { price: 15_000, mpn: "AMD 5600" } },
    {
      id: "L",
      title: "Lamp",
      aliases: ["L1", "L2"],
      attributes: { price: [199, 1249.5], availability: ["in_stock", "in stock"], link: "https://shop.example/1" },
    },
  ]);
  expect(report).toMatchObject({ read: 3, kept: 2 });
});

test.each([
  ["::", ['7::"Night" Train (1959)::Drama|War', "8::Dawn (1960)::(no genres listed)"], ["1::7::4::978300760"]],
  [
    "tabs",
    [`7|"Night" Train (1959)|01-Jan-1959||http://x.example${"|0".repeat(8)}|1${"|0".repeat(8)}|1|0`],
    ["1\t7\t4\t978300760"],
  ],
  [
    "typed headers",
    ["item_id:token\tmovie_title:token_seq\tgenre:token_seq", '7\t"Night" Train (1959)\tDrama War'],
    ["user_id:token\titem_id:token\trating:float\ttimestamp:float", "1\t7\t4\t978300760"],
  ],
])("MovieLens and RecBole files with %s load as they are", async (_, films, ratings) => {
  const { items, reviews } = await read({ items: [file(lines(...films))], reviews: [file(lines(...ratings))] });
  expect(items[0].title).toBe('"Night" Train (1959)');
  expect(items[0].attributes.genres ?? items[0].attributes.genre).toEqual(["Drama", "War"]);
  expect(reviews).toEqual([{ user: "1", item: "7", rating: 4, time: "2000-12-31T22:12:40.000Z" }]);
});

describe("any catalogue", () => {
  test("can name the column of parents", async () => {
    const rows = [
      { id: "a", title: "Lamp" },
      { id: "a1", title: "Lamp, red", of: "a", size: "S" },
    ];
    const { items } = await read({ items: [rows], columns: { "items.parent": "of" } });
    expect(items).toMatchObject([{ id: "a", aliases: ["a1"], attributes: { size: "S" } }]);
  });

  test("given verbatim is no platform's", async () => {
    const rows = ["a", "b"].map((id) => ({ id, title: "Lamp", item_group_id: "g", aliases: [`${id}1`] }));
    const { items } = await read({ items: { name: "stored", rows, verbatim: true } });
    expect(items.map(({ id, aliases }) => [id, aliases])).toEqual([
      ["a", ["a1"]],
      ["b", ["b1"]],
    ]);
  });

  test("has its dates in ISO form, or a note where their order does not show", async () => {
    const { items, report } = await readItems(
      "id,added,sold,launch,open,sizes",
      'a,01/02/2024,2024-02-01 10:00:00 +0100,"March 5, 2023",01/02/2024,8/10/12',
      "b,13/02/2024,2024/02/13,7 Jan 2022,03/04/2024,6/8/10",
    );
    expect(items.map(({ attributes }) => Object.values(attributes))).toEqual([
      ["2024-02-01", "2024-02-01T09:00:00.000Z", "2023-03-05", "01/02/2024", ["8/10/12"]],
      ["2024-02-13", "2024-02-13", "2022-01-07", "03/04/2024", ["6/8/10"]],
    ]);
    expect(report.sources[0].notes).toEqual([expect.stringMatching(/"open".*--date-order/)]);
  });

  test("with text but no title is refused, unless that is meant", async () => {
    const items = [file(lines("id,Bezeichnung", "1,Rote Lampe", "2,Breiter Tisch"))];
    await expect(read({ items })).rejects.toThrow(/no column for items.title.*"Bezeichnung"/);
    expect((await read({ items, columns: { "items.title": "" } })).items).toHaveLength(2);
  });

  test("whose ids repeat for different items is refused, unless forced", async () => {
    const rows = Array.from({ length: 12 }, (_, n) => ({ id: n % 2, title: `Lamp ${n}` }));
    await expect(read({ items: [rows] })).rejects.toThrow(/10 of 12 rows .* items.id=id.*--force/);
    expect((await read({ items: [rows], force: true })).items).toHaveLength(2);
  });
});

describe("as shops have them", () => {
  test("Magento: categories parted by bars, and a store view above its product's row", async () => {
    const result = await readItems(
      "sku,store_view_code,name,categories,product_online",
      "A,default,,,2",
      "A,,Lamp,,1",
      "B,,Desk,Root/Home/Desks|Root/Sale|Root,1",
    );
    expect(listed(result)).toEqual(["B"]);
    expect(result.items[0].title).toBe("Lamp");
    expect(result.items[1].attributes.categories).toEqual([
      "Root/Home/Desks",
      "Root/Home",
      "Home",
      "Desks",
      "Root/Sale",
      "Sale",
    ]);
  });

  test.each(["L1", ""])("Merchant: a group named after a variant, whose own group is %j, keeps it", async (own) => {
    const { items, report } = await readItems(
      "id,item_group_id,title,availability,price",
      `L1,${own},Lamp - S,in_stock,10 USD`,
      "L2,L1,Lamp - M,out_of_stock,20 USD",
    );
    expect(items).toMatchObject([
      { id: "L1", title: "Lamp", aliases: ["L2"], attributes: { price: [10, 20], availability: "in_stock" } },
    ]);
    expect(report).toMatchObject({ read: 2, kept: 1 });
  });

  test("Shopify: sorted rows keep their product's title, state and options", async () => {
    const { items } = await readItems(
      "Handle,Title,Option1 Name,Option1 Value,Variant SKU,Status",
      "coat,,,Blue,C2,",
      "coat,Rain Coat,Color,Red,C1,draft",
      "mug,Mug,Title,Default Title,M1,active",
    );
    expect(items[0]).toMatchObject({ title: "Rain Coat", hidden: true, attributes: { Color: ["Blue", "Red"] } });
    expect(items[0].aliases?.toSorted()).toEqual(["C1", "C2"]);
    expect(items[1].attributes).not.toHaveProperty("Title");
  });

  test("Shopify's API: an active product outside the online store is hidden", async () => {
    const product = (id: number, published_at: string | null) =>
      ({ id, title: "Coat", handle: `coat-${id}`, vendor: "Acme", status: "active", published_at }) as const;
    expect(listed(await read({ items: [[product(1, null), product(2, "2024-01-01T00:00:00Z")]] }))).toEqual(["2"]);
  });

  test("a status that takes a product off sale hides it", async () => {
    const states = ["active", "Inactive", "disabled", "deleted", "unpublished", "hidden", "sold out"];
    expect(listed(await readItems("id,status", ...states.map((state, id) => `${id},${state}`)))).toEqual(["0", "6"]);
  });

  test("a SKU that is another product's id leads to its own product", async () => {
    const items = file(
      lines("ID,Type,SKU,Name,Parent", "10,variable,,Coat,", "11,variation,20,Coat S,id:10", "20,simple,10,Hat,"),
    );
    const { reviews, events, ...corpus } = await read({
      items,
      reviews: [file(lines("sku,rating", "10,5", "20,4")), file(lines("product_id,rating", "10,3"))],
      events: file(lines("order_id,sku", "1,10", "2,20")),
    });
    expect(reviews.map(({ item }) => item)).toEqual(["20", "10", "10"]);
    expect([...events.item].map((item) => corpus.items[item].id)).toEqual(["20", "10"]);
  });
});
