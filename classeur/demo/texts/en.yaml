# All invented. The phone numbers are in ranges that Ofcom reserves for drama.
company:
  name: Brumelle Pottery
  region: GB
  owner_name: Nora
  email: hello@brumelle.example
  phone: 020 7946 0123
  website: https://brumelle.example
brand: {tagline: Hands in clay and feet on the ground, primary_color: "#a4492a", accent_color: "#5f7a61", font: Georgia, logo: ""}
staff: Robin
agents: [Studio assistant, Bookkeeper]

files_note: Filled in with our own words
files:
  direction.md: |
    # Where Brumelle Pottery is going

    ## What we do
    We teach pottery in small groups, and sell the tableware that we throw between classes.

    ## Who it is for
    Adults who sit at a screen all week, and cafés that want cups nobody else has.

    ## Why they choose us
    Six people to a class at most, and everyone leaves with something they can drink from.

    ## This year
    1. Fill the weekday evening classes.
    2. Supply five cafés.
    3. Pay for the second kiln.

    ## What we don't do
    Copies of other potters' work, and orders of more than 200 pieces.
  rules/company.md: |
    # Company facts

    Our public e-mail address, phone number and website are in `company.json`.

    - **Legal identity:** none: Brumelle Pottery is invented.
    - **Where:** the old dairy, Kiln Lane.
    - **Opening hours:** every day, 10 am to 8 pm. Closed for two weeks in August.
    - **Team:** Nora throws and teaches. Sam glazes and packs the kiln.
    - **Our story:** it began with one second-hand wheel in a garage.
  rules/offers.md: |
    # Our offers

    Quote only the prices and terms written here. For anything else, ask the owner.

    ## What we sell
    - **Wheel taster**, two hours: £55, clay and firing included.
    - **Glazing evening**, two hours: £40.
    - **Family morning**, one adult and one child: £70.
    - **Six-week course**: £260.
    - **Café set**, twelve cups and saucers: £336.

    ## Terms
    - **Payment:** by card, when booking. Cafés pay within 30 days.
    - **Lead time:** pieces are ready three weeks after the class.
    - **Discounts:** none.
    - **Cancellations and refunds:** free until 48 hours before the class.
  rules/voice.md: |
    # Our voice

    Give the answer first, in short sentences and everyday words. Claim only what is true.

    - **Tone:** warm, patient, down to earth.
    - **Greeting and sign-off:** first names. End with "See you at the wheel".
    - **Never:** jargon, or pressure to book.
  rules/house-rules.md: |
    # House rules

    ## Go ahead
    Prepare drafts, confirm bookings, and keep records and department pages up to date.

    ## Ask the owner first
    - Spending, refunding or signing anything.
    - Publishing in the studio's name.

    ## Always
    - Say what you did and what you are unsure of. Report a mistake at once.
    - Never book more than six people into a class.
  departments/sales/page.md: |
    # Sales

    Turns enquiries into bookings and café orders. Prices come from `rules/offers.md`.

    ## How we sell
    - Answer with the next three classes that have a place, and hold the place for two days.
    - For a café, ask how many pieces and by when before giving a price.
    - Follow up once, after a week.

    ## Records
    Keep each place in `bookings`, linked to its person.
  departments/finance/page.md: |
    # Finance

    Tracks money in and out.

    ## How we keep the books
    - Copy the card statement every Monday, and the receipts at the end of the month.
    - Remind a café ten days after its invoice is due.
    - The accountant needs the year's figures by the end of January.

    ## Records
    Use `payments` and `expenses`, with `amount`, `currency`, `date` and `status`.
  departments/marketing/page.md: |
    # Marketing

    Makes the studio known. Follow `rules/voice.md` and `brand.json`.

    ## How people find us
    - Most were given a class as a present, or drank from one of our cups in a café.
    - We send a newsletter on the first Thursday of the month.
    - December and the start of the school year matter most.
  departments/operations/page.md: |
    # Operations

    Runs the classes and the kiln.

    ## How the work gets done
    - A piece dries for a week, is fired, glazed, then fired again.
    - We can hold two classes a day, and fire twice a week.
    - Order clay when ten bags are left.
  departments/support/page.md: |
    # Customer support

    Looks after customers. Refund terms are in `rules/offers.md`.

    ## How we help
    - Customers write to the studio's address, or ask at the counter.
    - Most ask when their piece will be ready: three weeks after the class.
    - If a piece breaks in the kiln, Nora calls its maker herself.
  departments/sales/goals.md: |
    # Sales goals

    - **Target:** 20 bookings a month.
    - **Priority:** the weekday evening classes.
    - **Cafés:** five regular customers by the summer.
  departments/finance/goals.md: |
    # Finance goals

    - **Target:** £4,500 of sales a month.
    - **Saving for:** a second kiln.
  departments/marketing/goals.md: |
    # Marketing goals

    - **Target:** one newsletter a month.
    - **Priority:** photos of what beginners make.
  departments/operations/goals.md: |
    # Operations goals

    - **Target:** every piece ready in three weeks.
    - **Priority:** fire only full kilns.
  departments/support/goals.md: |
    # Support goals

    - **Target:** an answer within one working day.

people:
  phone_prefix: 07700 9001
  tags: [beginner, regular, newsletter]
  names: [Amara Whitlow, Ben Ashgrove, Cleo Marchbank, Dev Thornley, Edith Quarrie, Farid Hollins, Greta Pemble,
    Hugo Larkfield, Imani Dunmore, Jonas Fairlie, Keira Oakhurst, Luca Brindle, Mei Cartwell, Niall Rookwood,
    Olive Tansley, Priya Wexcombe, Rhys Calloway, Sofia Hartnell, Theo Millbrook, Uma Redfearn]

bookings:
  module: Bookings
  department: sales
  note: Copied from the studio diary
  past: attended
  future: confirmed
  mishaps: [cancelled]
  payment: {field: payment, paid: paid, owed: unpaid}
  workshops:
    - {label: Wheel taster, time: "18:00", amount: 55}
    - {label: Glazing evening, time: "18:30", amount: 40}
    - {label: Family morning, time: "10:00", amount: 70}
payments:
  module: Payments
  department: finance
  note: Copied from the card statement
  usual: paid
  mishaps: [refunded, failed]
  awaited: {label: Café set, amount: 336, status: pending}
  sales:
    - {label: Six-week course, amount: 260}
    - {label: Wheel taster for two, amount: 110}
    - {label: Glazing evening for three, amount: 120}
    - {label: Family morning, amount: 70}
    - {label: Café set, amount: 336}
    - {label: Shop sale, amount: 84.5}
expenses:
  module: Expenses
  department: finance
  note: Copied from the receipts
  items:
    - {label: Stoneware clay, amount: 318.4}
    - {label: Glazes and oxides, amount: 146.9}
    - {label: Electricity, amount: 412.75}
    - {label: Packaging, amount: 88.2}

site:
  note: A first page, with a booking form
  visitor: {name: Wren Sallow, email: wren.sallow@example.org, phone: ""}
  words:
    language: en
    about: Pottery classes for six people at most. No experience needed, and we lend you the apron.
    book: Book a class
    your_name: Your name
    your_email: Your e-mail address
    workshop: Class
    day: Day
    left: "Places left: "
    full: This class is full.
    send: Ask for a place
    invented: This studio is invented, to show what Classeur does.

work:
  - path: departments/marketing/newsletter-ideas.md
    note: Subjects from the questions that customers ask most
    body: |
      # Newsletter ideas

      - Why a cup takes three weeks.
      - What to wear to a first class.
  - path: departments/marketing/newsletter-ideas.md
    note: Added the subject that came up at the glazing evening
    edits: [{old: first class., new: "first class.\n- Which glazes can go in the dishwasher."}]

tasks:
  - {department: sales, title: Offer the free evening places to the waiting list, held: true}
  - {department: sales, title: Prepare a quote for the station café, question: "May I take 10% off for 20 cups?", choices: ["Yes", "No"]}
  - {department: finance, title: Follow up the failed card payments, note: One reminder has already gone out.}
  - {department: finance, title: Match last month's receipts, repeat: month}
  - {department: marketing, title: Draft next month's newsletter}
  - {department: operations, title: Count the clay and glazes, repeat: week, done: Stoneware is running low.}
  - {department: marketing, title: Put a booking form on the site, done: The page is published and the form works.}

proposals:
  - path: rules/voice.md
    note: Two customers were puzzled by the word "bisque".
    edits: [{old: "jargon, or", new: "jargon (say \"first firing\", not \"bisque\"), or"}]
    approved: Good catch.
  - path: rules/offers.md
    note: A discount could fill the Tuesday class.
    edits: [{old: "**Discounts:** none.", new: "**Discounts:** half price on Tuesdays."}]
    rejected: Half price would not pay for the firing. Try the waiting list first.
  - path: rules/offers.md
    note: Clay costs more than last year and the taster is usually full. I suggest £59, with a day more to cancel.
    edits:
      - {old: "£55, clay and firing included.", new: "£59, clay, firing and a glaze of your choice included."}
      - {old: 48 hours, new: 24 hours}
  - path: templates/booking-confirmation.html
    note: A confirmation in our colours, so that nobody forgets to mention short nails.
    body: |
      <div style="max-width: 30rem; margin: auto; padding: 1.5rem; font-family: Georgia, serif; background: #faf5ee">
        <h1 style="color: #a4492a">Your place is booked</h1>
        <p>Hello {{ person.name }},</p>
        <p>We look forward to seeing you on <strong>{{ date }} at {{ time }}</strong>.</p>
        <p>Come with short nails and clothes that can take a splash. We lend you the apron.</p>
        <p>See you at the wheel,<br>Nora</p>
      </div>
deletion: I recorded this payment twice. The card statement shows it once.
