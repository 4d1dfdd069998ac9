import { expect, test } from "vitest";
import { file, jsonLines, lines, read } from "./files.js";

// Invented rows under each platform's column names.
const time = "2024-03-01T10:00:00.000Z";
const review = { item: "P1", rating: 4, title: "Solid", text: "Does the job", time };

test.each<[string, string, object, object]>([
  [
    "Amazon 2014 and 2018",
    '{"reviewerID":"A1","asin":"P1","reviewerName":"Ann","helpful":[0,0],"reviewText":"Does the job","overall":4.0,"summary":"Solid","unixReviewTime":1709287200,"reviewTime":"03 1, 2024","style":{"Size:":" M"}}',
    { user: "A1" },
    {},
  ],
  [
    "Amazon 2023",
    '{"rating":4.0,"title":"Solid","text":"Does the job","images":[],"asin":"V1","parent_asin":"P1","user_id":"A1","timestamp":1709287200000,"verified_purchase":true}',
    { user: "A1" },
    {},
  ],
  [
    "Yelp",
    '{"review_id":"r1","user_id":"A1","business_id":"P1","stars":4.0,"useful":0,"text":"Does the job","date":"2024-03-01 10:00:00"}',
    { id: "r1", user: "A1", title: undefined },
    {},
  ],
  [
    "Judge.me",
    lines(
      "title,body,rating,review_date,source,curated,reviewer_name,reviewer_email,product_id,product_handle,reply,reply_date,picture_urls,ip_address,location",
      "Solid,Does the job,4,2024-03-01 10:00:00 UTC,web,ok,Ann,ann@example.com,P1,mug,Thanks,,,,",
      "Buy,Followers,5,2024-03-01 10:00:00 UTC,web,spam,Bot,bot@example.com,P1,mug,,,,,",
      "Shop,Kind,5,2024-03-01 10:00:00 UTC,web,ok,Cy,cy@example.com,0,judgeme-shop-reviews,,,,,",
      "Shop,Quick,5,2024-03-01 10:00:00 UTC,web,ok,Di,di@example.com,,,,,,,",
    ),
    { user: "ann@example.com" },
    { "not published": 1, "about the shop": 2 },
  ],
  [
    "Yotpo",
    lines(
      "Review ID,Review Creation Date,Review Type,Review Status,Review Score,Review Title,Review Content,Sentiment Score,Reviewer Display Name,Reviewer Email,Product ID,Product Title",
      "r1,2024-03-01 10:00:00,Product review,Published,4,Solid,Does the job,0.9,Ann,ann@example.com,P1,Mug",
      "r2,2024-03-01 10:00:00,Product review,Rejected,1,No,No,0,Bo,bo@example.com,P1,Mug",
      "r3,2024-03-01 10:00:00,Site review,Published,5,Shop,Quick,1,Di,di@example.com,yotpo_site_reviews,",
    ),
    { id: "r1", user: "ann@example.com" },
    { "not published": 1, "about the shop": 1 },
  ],
  [
    "Shopify",
    lines(
      "product_handle,state,rating,title,author,email,location,body,reply,created_at,replied_at",
      "P1,published,4,Solid,Ann,ann@example.com,,Does the job,,2024-03-01 06:00:00 -0400,",
      "P1,unpublished,1,No,Bo,bo@example.com,,No,,2024-03-01 06:00:00 -0400,",
    ),
    { user: "ann@example.com" },
    { "not published": 1 },
  ],
  [
    "WooCommerce",
    lines(
      "comment_ID,comment_post_ID,comment_author,comment_author_email,comment_date,comment_date_gmt,comment_content,comment_approved,comment_parent,user_id,rating,title",
      "1,P1,Ann,ann@example.com,2024-03-01 11:00:00,2024-03-01 10:00:00,Does the job,1,0,0,4,Solid",
      "2,P1,Shop,shop@example.com,2024-03-02 11:00:00,2024-03-02 10:00:00,Thanks,1,1,1,,",
      "3,P1,Bo,bo@example.com,2024-03-02 11:00:00,2024-03-02 10:00:00,Waiting,0,0,0,2,",
    ),
    { id: "1", user: "ann@example.com" },
    { "not published": 1, "reply to a review": 1 },
  ],
  [
    "WooCommerce's REST API",
    jsonLines(
      ["approved", "hold", "spam", "trash"].map((status, id) => ({
        id,
        status,
        product_id: "P1",
        reviewer: "Ann",
        reviewer_email: "ann@example.com",
        review: "<p>Does the job</p>\n",
        rating: 4,
        date_created: "2024-03-01T11:00:00",
        date_created_gmt: "2024-03-01T10:00:00",
      })),
    ),
    { id: "0", user: "ann@example.com", title: undefined },
    { "not published": 3 },
  ],
  [
    "Okendo",
    lines(
      "name,body,handle,productId,rating,sku,dateCreated,email,isApproved,title",
      "Ann,Does the job,,P1,4,,2024-03-01T10:00:00Z,,true,Solid",
      "Bo,No,,P1,1,,2024-03-01T10:00:00Z,,false,No",
      "Cy,Quick,,,5,,2024-03-01T10:00:00Z,,true,Shop",
    ),
    { user: "Ann" },
    { "not published": 1, "about the shop": 1 },
  ],
  [
    "Loox",
    lines(
      "id,status,rating,email,img,nickname,full_name,review,date,productId,handle",
      "r1,Active,4,ann@example.com,,Ann B.,Ann Berg,Does the job,2024-03-01T10:00:00.000Z,P1,mug",
      "r2,Pending,1,bo@example.com,,Bo C.,Bo Carr,No,2024-03-01T10:00:00.000Z,P1,mug",
    ),
    { id: "r1", user: "ann@example.com", title: undefined },
    { "not published": 1 },
  ],
  [
    "Stamped",
    `{"page":1,"data":[{"id":1,"author":"Ann","reviewTitle":"Solid","reviewMessage":"Does the job","reviewRating":4,"reviewDate":"03/01/2024","dateCreated":"2024-03-01T10:00:00","productId":"P1"}]}`,
    { id: "1", user: "Ann" },
    {},
  ],
  [
    "Bazaarvoice",
    JSON.stringify({
      Limit: 10,
      Results: ["APPROVED", "SUBMITTED", "REJECTED"].map((ModerationStatus, Id) => ({
        Id,
        ModerationStatus,
        ProductId: "P1",
        AuthorId: `A${Id}`,
        UserNickname: "Ann",
        Rating: 4,
        RatingRange: 5,
        Title: "Solid",
        ReviewText: "Does the job",
        SubmissionTime: "2024-03-01T10:00:00.000+00:00",
      })),
    }),
    { id: "0", user: "A0" },
    { "not published": 2 },
  ],
])("a review export of %s loads as it is", async (name, content, own, dropped) => {
  const { reviews, report } = await read({ reviews: [file(content)] });
  expect(reviews).toEqual([{ ...review, ...own }]);
  expect(report.dropped).toEqual(dropped);
  expect(report.sources[0].platform).toContain(name.split(/[ ']/)[0]);
});

test("Amazon's 2014 catalogue, which is written as Python, loads", async () => {
  const content = lines(
    `{'asin': 'P1', 'title': "Ann's Mug &amp; Lid", 'price': 3.5, 'imUrl': 'http://img.example/1.jpg', 'categories': [['Home', 'Mugs']], 'salesRank': {'Home': 7}}`,
  );
  const { items, publicAttributes } = await read({ items: [file(content)] });
  expect(items[0]).toMatchObject({
    title: "Ann's Mug & Lid",
    attributes: { categories: ["Home", "Mugs"], "salesRank.Home": 7 },
  });
  expect(publicAttributes).toEqual(["price", "imUrl", "categories"]);
});

test("Yelp's businesses have a list of categories and nested attributes", async () => {
  const business = {
    business_id: "b1",
    name: "Corner Café",
    postal_code: "07030",
    categories: "Coffee & Tea, Bakeries",
    attributes: {
      BikeParking: "True",
      WiFi: "u'free'",
      BusinessParking: "{'garage': False, 'street': True, 'lot': None}",
    },
    hours: null,
  };
  expect((await read({ items: [file(jsonLines([business]))] })).items[0]).toEqual({
    id: "b1",
    title: "Corner Café",
    inCatalogue: true,
    attributes: {
      postal_code: "07030",
      categories: ["Coffee & Tea", "Bakeries"],
      "attributes.BikeParking": true,
      "attributes.WiFi": "free",
      "attributes.BusinessParking.garage": false,
      "attributes.BusinessParking.street": true,
    },
  });
});

test("Shopify's rows of one handle are one item, and reviews join it by handle", async () => {
  const products = lines(
    "Handle,Title,Body (HTML),Vendor,Tags,Option1 Value,Variant Price,Cost per item,Image Src,Status",
    'mug,Mug,<p>Holds <b>tea</b></p>,Acme,"gift, home",S,10.00,4.00,https://img.example/1.jpg,active',
    "mug,,,,,L,12.00,4.00,,",
    "mug,,,,,,,,https://img.example/2.jpg,",
    "pot,Pot,,Acme,,,30.00,9.00,,draft",
  );
  const reviews = lines("rating,product_id,product_handle", "5,7012345678,mug");
  const result = await read({ items: [file(products)], reviews: [file(reviews)] });
  expect(result.items).toMatchObject([
    {
      id: "mug",
      title: "Mug",
      description: "Holds tea",
      attributes: {
        Tags: ["gift", "home"],
        "Option1 Value": ["S", "L"],
        "Variant Price": [10, 12],
        "Cost per item": 4,
      },
    },
    { id: "pot", hidden: true },
  ]);
  expect(result.publicAttributes).toEqual(["Vendor", "Variant Price", "Image Src"]);
  expect(result.reviews[0].item).toBe("mug");
});
