# An invented design studio's handbook. Its pages, questions and labels were all written by a model.
# Each page lists what should find it. The reworded questions avoid its words on purpose.
team/time-off.md:
  text: "# Annual leave\n\nEveryone has 27 days a year, plus bank holidays. Put your dates in the shared calendar a month ahead. Up to five unused days carry over until March. The studio closes between Christmas and New Year, which does not count against your allowance."
  questions: ["How many days of holiday a year?"]
  reworded questions: ["How much vacation do I get?", "Can I keep days I didn't take for next year?"]
  keywords: [allowance]
team/sickness.md:
  text: "# Sickness\n\nTell your lead by ten, then rest: nobody expects you to work from bed. After seven days we need a doctor's note. Full pay continues for eight weeks. The same rules hold for mental health, and for looking after a child who is unwell."
  questions: ["When do I need a note from the doctor?"]
  reworded questions: ["I have the flu, who should I tell?"]
  keywords: [sickness]
team/parents.md:
  text: "# Parental leave\n\nEither parent takes up to twenty weeks at full pay after a birth or an adoption. Tell us fifteen weeks before the due date. You may come back on three days a week for the first two months, with no cut in salary."
  questions: ["How long is leave for a new father?"]
  reworded questions: ["We are expecting a baby, what am I entitled to?"]
  keywords: [adoption]
team/pay.md:
  text: "# Salaries\n\nSalaries follow a public grid of five levels and are reviewed each April. Nobody negotiates. Money reaches your account on the last working day of the month. A tenth of the year's profit is shared equally in December."
  questions: ["When are salaries reviewed?"]
  reworded questions: ["How do I get a raise?", "Is there a bonus?"]
  keywords: [grid]
team/pension.md:
  text: "# Pension and insurance\n\nWe match your contributions up to six percent. Private medical cover starts after probation and includes dental care and an eye test each year. Partners can be added at your own cost. Life cover is four times your salary."
  questions: ["Is my partner on the medical insurance?"]
  reworded questions: ["Does the company help me save for retirement?", "Who pays for the dentist?"]
  keywords: [pension]
team/remote.md:
  text: "# Where we work\n\nCome to the studio on Tuesdays and Thursdays; the other days are up to you. Be reachable from ten to four. You may spend up to six weeks a year in another country, within three hours of our time zone."
  questions: ["Can I work from another country for a month?"]
  reworded questions: ["Can I work from abroad?", "Which days must I be in the office?"]
  keywords: [reachable]
team/first-week.md:
  text: "# Your first week\n\nA buddy meets you at the door on Monday and sets up your accounts. You sit in on two client calls and ship one small change by Friday. Probation lasts three months, with a conversation at the end of each."
  questions: ["How long is the probation period?"]
  reworded questions: ["What happens when a new hire starts?"]
  keywords: [buddy]
team/leaving.md:
  text: "# Moving on\n\nResign in writing, with two months' notice. Write a handover for each project and return your laptop and keys. We hold an exit interview, and gladly give references. You may show your work in a portfolio once it is public."
  questions: ["How much notice do I have to give?"]
  reworded questions: ["I want to quit my job"]
  keywords: [handover]
team/hiring.md:
  text: "# Hiring\n\nEvery advert shows the salary. Two people read each application without its name. Candidates have a short call, a paid exercise and a final interview. Whoever introduces someone that we hire receives 800 pounds after their probation."
  questions: ["What are the steps of our interview process?"]
  reworded questions: ["Is there a reward for referring a friend?"]
  keywords: [candidates]
team/conduct.md:
  text: "# Code of conduct\n\nWe do not tolerate harassment, bullying or discrimination, from colleagues or from clients. Report it to either founder, or to our outside adviser if you prefer. Reports stay confidential, and retaliation is grounds for dismissal."
  questions: ["How do I report bullying?"]
  reworded questions: ["A coworker keeps making offensive jokes about me"]
  keywords: [harassment]
team/learning.md:
  text: "# Learning\n\nEach of us has 1,200 pounds and five days a year for courses, books and conferences. No approval is needed. Share what you learned at a Friday lunch. If you give a talk, the time to prepare it counts as work."
  questions: ["Do I need approval to take a course?"]
  reworded questions: ["What is the training budget?"]
  keywords: [conferences]
team/side-projects.md:
  text: "# Outside work\n\nWhat you make in your own time is yours. Paid jobs are fine if they are not for our clients or their competitors, and do not leave you tired on Monday. Mention them to your lead. Do not use the studio's licences for them."
  questions: ["Can I take paid work on the side?"]
  reworded questions: ["Am I allowed to freelance on weekends?"]
  keywords: [competitors]
money/expenses.md:
  text: "# Expenses\n\nUse the studio card where you can. Otherwise upload the receipt within thirty days, and it is repaid with your salary. Anything over 300 pounds needs a founder's approval first. Alcohol is covered only at a meal with a client."
  questions: ["What is the deadline for submitting receipts?"]
  reworded questions: ["How do I get reimbursed for something I bought?"]
  keywords: [receipt]
money/travel.md:
  text: "# Travel\n\nTake the train for any journey under six hours. Flights are in economy. Hotels may cost 140 pounds a night, or 190 in a capital. Meals are covered up to 45 pounds a day. Time on the road counts as working time."
  questions: ["Should I take the train or a plane?"]
  reworded questions: ["How much can I spend on accommodation?", "May I fly business class?"]
  keywords: [hotels]
money/invoicing.md:
  text: "# Invoicing\n\nWe bill 40% at signature and the rest monthly. Invoices are due in 21 days. Send a reminder the day after, and phone a week later. At thirty days overdue, work pauses and interest is added."
  questions: ["When do we send a reminder about a late invoice?"]
  reworded questions: ["A customer still hasn't paid us"]
  keywords: [overdue]
money/rates.md:
  text: "# Rates\n\nA designer's day is 760 pounds, a director's 980. Charities get a quarter off. We take no project under ten days, and never pitch for free. Rush work, meaning a start within the week, adds 20%."
  questions: ["What is the day rate of a designer?"]
  reworded questions: ["Do non-profits get a discount?", "How much do we charge?"]
  keywords: [charities]
clients/scope.md:
  text: "# Changes of scope\n\nEach estimate includes two rounds of revisions. When a client asks for more, say yes, then price it in a change order before starting. Small favours under an hour are free, but log them so that the client sees them."
  questions: ["How many rounds of feedback are included in an estimate?"]
  reworded questions: ["The client keeps requesting extra features that weren't agreed"]
  keywords: [revisions]
clients/contracts.md:
  text: "# Contracts\n\nOnly a founder signs. Copyright passes to the client with the final payment; rejected concepts remain ours. We accept mutual non-disclosure agreements of up to three years. Liability is capped at the project's fee."
  questions: ["Who may sign a contract with a client?"]
  reworded questions: ["Who owns the designs we make?", "Can I sign an NDA?"]
  keywords: [copyright]
clients/kickoff.md:
  text: "# Kickoff\n\nEvery project opens with a half-day workshop. Agree on the goal, on who decides, and on what is left out. Send a written summary within two days. From then on the client gets a short update every Friday."
  questions: ["What goes on in the workshop that starts a project?"]
  reworded questions: ["How often do we report progress to clients?"]
  keywords: [kickoff]
clients/timesheets.md:
  text: "# Timesheets\n\nLog your hours daily, to the nearest quarter, against a project. Meetings about a project are billable; internal ones are not. We aim for four billable days in five. Timesheets lock on Monday at noon."
  questions: ["Are internal meetings billable?"]
  reworded questions: ["Where do I track time spent?"]
  keywords: [timesheets]
craft/accessibility.md:
  text: "# Accessibility\n\nAll that we ship meets WCAG level AA. Text needs a contrast of 4.5 to 1. Test each flow with the keyboard alone and with a screen reader. Never let colour be the only signal, and caption every video."
  questions: ["Minimum colour contrast for text"]
  reworded questions: ["How do we make sites usable for blind people?"]
  keywords: [WCAG]
craft/fonts.md:
  text: "# Fonts and stock images\n\nThe client buys each typeface in its own name before launch. Trial versions are for drafts only. Record the source and licence of every photograph. Generated images must be labelled as such, and agreed beforehand."
  questions: ["Who pays for the font licence?"]
  reworded questions: ["Can we use AI pictures in client work?"]
  keywords: [typeface]
craft/releases.md:
  text: "# Releases\n\nA second person reviews every change on staging. We never deploy on a Friday. If a live site goes down, roll back first and investigate after. Tell the client within the hour, and write a blameless review that week."
  questions: ["Can we deploy on Friday afternoon?"]
  reworded questions: ["What to do during a production outage?"]
  keywords: [staging]
it/equipment.md:
  text: "# Equipment\n\nYou choose a laptop, replaced every four years, and get 500 pounds for a desk and chair at home. For repairs, borrow the spare from the cupboard. Old machines are wiped and given to the school next door."
  questions: ["How often are laptops replaced?"]
  reworded questions: ["My computer is broken", "Will you pay for home office furniture?"]
  keywords: [laptop]
it/security.md:
  text: "# Security\n\nTurn on two-factor sign-in everywhere, and encrypt your disk. If a device is lost or stolen, tell a founder at once so that it can be erased. Forward suspicious messages rather than opening their links. Nobody is blamed for reporting phishing."
  questions: ["What if my laptop is stolen?"]
  reworded questions: ["I left my phone on the bus", "I got a strange email asking me to log in"]
  keywords: [phishing]
it/archives.md:
  text: "# Archives\n\nProject folders are copied off site every night, and deleted items can be restored for ninety days. Finished projects move to cold storage for seven years. Recordings of user interviews are destroyed after six months."
  questions: ["How do I restore a deleted folder?"]
  reworded questions: ["I removed a file by mistake, is there a backup?", "How long do we keep research videos?"]
  keywords: [archives]
studio/building.md:
  text: "# The building\n\nThe last person out shuts the windows and sets the alarm. Bicycles go in the yard; there is no space for cars. Dogs are welcome on Thursdays. Visitors sign the book at reception and are met downstairs."
  questions: ["What do I do when I am the last to leave the building?"]
  reworded questions: ["Where can I park?", "May I bring my pet?"]
  keywords: [bicycles]
