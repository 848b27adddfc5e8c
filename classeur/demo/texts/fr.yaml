# All invented. The phone numbers are in ranges that Arcep reserves for fiction.
company:
  name: Atelier Brumelle
  region: FR
  owner_name: Maëlle
  email: bonjour@brumelle.example
  phone: 01 99 00 12 34
  website: https://brumelle.example
brand: {tagline: Les mains dans la terre, primary_color: "#a4492a", accent_color: "#5f7a61", font: Georgia, logo: ""}
staff: Camille
agents: [Assistant de l’atelier, Comptable]

files_note: Rempli avec nos propres mots
files:
  direction.md: |
    # Où va l’Atelier Brumelle

    ## Ce que nous faisons
    Nous enseignons la poterie en petits groupes, et vendons la vaisselle tournée entre deux cours.

    ## Pour qui
    Des adultes qui passent la semaine devant un écran, et des cafés qui veulent des tasses bien à eux.

    ## Pourquoi on nous choisit
    Six personnes par cours au plus, et chacun repart avec une pièce dont il se servira.

    ## Cette année
    1. Remplir les cours du soir en semaine.
    2. Fournir cinq cafés.
    3. Financer le second four.

    ## Ce que nous ne faisons pas
    Les copies du travail d’autres potiers, et les commandes de plus de 200 pièces.
  rules/company.md: |
    # L’entreprise en bref

    Notre adresse e-mail, notre téléphone et notre site sont dans `company.json`.

    - **Identité légale :** aucune, l’Atelier Brumelle est inventé.
    - **Où :** l’ancienne laiterie, chemin du Four.
    - **Horaires :** tous les jours, de 10 h à 20 h. Fermé deux semaines en août.
    - **Équipe :** Maëlle tourne et enseigne. Noé émaille et enfourne.
    - **Notre histoire :** tout a commencé avec un tour d’occasion dans un garage.
  rules/offers.md: |
    # Nos offres

    N’annoncez que les prix et conditions écrits ici. Pour le reste, demandez à Maëlle.

    ## Ce que nous vendons
    - **Initiation au tour**, deux heures : 55 €, terre et cuisson comprises.
    - **Soirée émaillage**, deux heures : 40 €.
    - **Matinée en famille**, un adulte et un enfant : 70 €.
    - **Cours de six semaines** : 260 €.
    - **Service à café**, douze tasses et soucoupes : 336 €.

    ## Conditions
    - **Paiement :** par carte, à la réservation. Les cafés règlent sous 30 jours.
    - **Délai :** les pièces sont prêtes trois semaines après le cours.
    - **Remises :** aucune.
    - **Annulation et remboursement :** sans frais jusqu’à 48 heures avant le cours.
  rules/voice.md: |
    # Notre ton

    La réponse d’abord, en phrases courtes et en mots de tous les jours. N’affirmez que ce qui est vrai.

    - **Ton :** chaleureux, patient, simple.
    - **Formules :** le prénom et le vouvoiement. Terminez par « À bientôt à l’atelier ».
    - **Jamais :** de jargon, ni d’insistance pour réserver.
  rules/house-rules.md: |
    # Règles de la maison

    ## Sans demander
    Préparer des brouillons, confirmer les réservations, tenir à jour les fiches et les pages des services.

    ## Demander d’abord
    - Toute dépense, tout remboursement, toute signature.
    - Toute publication au nom de l’atelier.

    ## Toujours
    - Dire ce qui a été fait et ce qui reste incertain. Signaler une erreur tout de suite.
    - Ne jamais inscrire plus de six personnes à un cours.
  departments/sales/page.md: |
    # Ventes

    Transforme les demandes en réservations et en commandes. Les prix viennent de `rules/offers.md`.

    ## Notre façon de vendre
    - Proposer les trois prochains cours où il reste une place, et la garder deux jours.
    - Pour un café, demander le nombre de pièces et la date avant de donner un prix.
    - Relancer une seule fois, après une semaine.

    ## Fiches
    Notez chaque place dans `reservations`, liée à son contact.
  departments/finance/page.md: |
    # Finances

    Suit l’argent qui entre et qui sort.

    ## Notre comptabilité
    - Recopier le relevé de carte chaque lundi, et les reçus en fin de mois.
    - Relancer un café dix jours après l’échéance de sa facture.
    - Le cabinet comptable attend les chiffres de l’année pour fin janvier.

    ## Fiches
    Utilisez `paiements` et `depenses`, avec `amount`, `currency`, `date` et `status`.
  departments/marketing/page.md: |
    # Marketing

    Fait connaître l’atelier. Suivez `rules/voice.md` et `brand.json`.

    ## Comment on nous trouve
    - La plupart ont reçu un cours en cadeau, ou bu dans une de nos tasses au café.
    - La lettre d’information part le premier jeudi du mois.
    - Décembre et la rentrée comptent le plus.
  departments/operations/page.md: |
    # Opérations

    Fait tourner les cours et le four.

    ## Notre organisation
    - Une pièce sèche une semaine, puis elle est cuite, émaillée et cuite à nouveau.
    - Nous pouvons donner deux cours par jour, et cuire deux fois par semaine.
    - Commander la terre quand il reste dix pains.
  departments/support/page.md: |
    # Service client

    Prend soin des clients. Les conditions de remboursement sont dans `rules/offers.md`.

    ## Notre façon d’aider
    - Les clients écrivent à l’adresse de l’atelier, ou passent au comptoir.
    - La plupart demandent quand leur pièce sera prête : trois semaines après le cours.
    - Si une pièce casse au four, Maëlle appelle elle-même la personne.
  departments/sales/goals.md: |
    # Objectifs des ventes

    - **Cible :** 20 réservations par mois.
    - **Priorité :** les cours du soir en semaine.
    - **Cafés :** cinq clients réguliers d’ici l’été.
  departments/finance/goals.md: |
    # Objectifs des finances

    - **Cible :** 4 500 € de ventes par mois.
    - **Projet :** un second four.
  departments/marketing/goals.md: |
    # Objectifs du marketing

    - **Cible :** une lettre d’information par mois.
    - **Priorité :** montrer les pièces des débutants.
  departments/operations/goals.md: |
    # Objectifs des opérations

    - **Cible :** chaque pièce prête en trois semaines.
    - **Priorité :** ne cuire qu’à four plein.
  departments/support/goals.md: |
    # Objectifs du service client

    - **Cible :** une réponse en un jour ouvré.

people:
  phone_prefix: "06 39 98 01 "
  tags: [débutant, habitué, lettre]
  names: [Agathe Vernoux, Bastien Corlay, Chloé Maurevel, Driss Aubrac, Élise Tourmel, Farid Lestrade, Gaëlle Pradine,
    Hugo Valbrun, Inès Darcourt, Jonas Ferrel, Katia Brémont, Léa Varenne, Mei Castagne, Nils Roquevert,
    Océane Tissandre, Paul Guérande, Rania Solvel, Simon Harcet, Théo Millerand, Zoé Rivoal]

bookings:
  module: Réservations
  department: sales
  note: Recopié de l’agenda de l’atelier
  past: honorée
  future: confirmée
  mishaps: [annulée]
  payment: {field: paiement, paid: payé, owed: à régler}
  workshops:
    - {label: Initiation au tour, time: "18:00", amount: 55}
    - {label: Soirée émaillage, time: "18:30", amount: 40}
    - {label: Matinée en famille, time: "10:00", amount: 70}
payments:
  module: Paiements
  department: finance
  note: Recopié du relevé des cartes
  usual: payé
  mishaps: [remboursé, échoué]
  awaited: {label: Service à café, amount: 336, status: en attente}
  sales:
    - {label: Cours de six semaines, amount: 260}
    - {label: Initiation au tour pour deux, amount: 110}
    - {label: Soirée émaillage pour trois, amount: 120}
    - {label: Matinée en famille, amount: 70}
    - {label: Service à café, amount: 336}
    - {label: Vente en boutique, amount: 84.5}
expenses:
  module: Dépenses
  department: finance
  note: Recopié des justificatifs
  items:
    - {label: Grès, amount: 318.4}
    - {label: Émaux et oxydes, amount: 146.9}
    - {label: Électricité, amount: 412.75}
    - {label: Emballages, amount: 88.2}

site:
  note: Une première page, avec un formulaire de réservation
  visitor: {name: Yann Saulnier, email: yann.saulnier@example.org, phone: ""}
  words:
    language: fr
    about: Des cours de poterie à six au plus. Aucune expérience n’est demandée, et nous prêtons le tablier.
    book: Réserver un cours
    your_name: Votre nom
    your_email: Votre adresse e-mail
    workshop: Cours
    day: Jour
    left: "Places libres : "
    full: Ce cours est complet.
    send: Demander une place
    invented: Cet atelier est inventé, pour montrer ce que fait Classeur.

work:
  - path: departments/marketing/idees-de-lettre.md
    note: Des sujets tirés des questions les plus fréquentes
    body: |
      # Idées pour la lettre d’information

      - Pourquoi une tasse demande trois semaines.
      - Comment s’habiller pour un premier cours.
  - path: departments/marketing/idees-de-lettre.md
    note: Ajout du sujet soulevé à la soirée émaillage
    edits: [{old: premier cours., new: "premier cours.\n- Quels émaux passent au lave-vaisselle."}]

tasks:
  - {department: sales, title: Proposer les places du soir à la liste d’attente, held: true}
  - {department: sales, title: Préparer un devis pour le café de la gare, question: "Une remise de 10 % pour 20 tasses ?", choices: [Oui, Non]}
  - {department: finance, title: Relancer les paiements échoués, note: Une première relance est déjà partie.}
  - {department: finance, title: Rapprocher les justificatifs du mois dernier, repeat: month}
  - {department: marketing, title: Rédiger la lettre du mois prochain}
  - {department: operations, title: Compter la terre et les émaux, repeat: week, done: Il ne reste presque plus de grès.}
  - {department: marketing, title: Mettre un formulaire de réservation sur le site, done: La page est publiée et le formulaire fonctionne.}

proposals:
  - path: rules/voice.md
    note: Le mot « biscuit » a dérouté deux clients.
    edits: [{old: "de jargon, ni", new: "de jargon (dites « première cuisson », pas « biscuit »), ni"}]
    approved: Bien vu.
  - path: rules/offers.md
    note: Une remise pourrait remplir le cours du mardi.
    edits: [{old: "aucune.", new: "moitié prix le mardi."}]
    rejected: À moitié prix, la cuisson n’est pas payée. Essayez d’abord la liste d’attente.
  - path: rules/offers.md
    note: La terre a augmenté et l’initiation est souvent complète. Je propose 59 €, avec un jour de plus pour annuler.
    edits:
      - {old: "55 €, terre et cuisson comprises.", new: "59 €, terre, cuisson et émail au choix compris."}
      - {old: 48 heures, new: 24 heures}
  - path: templates/confirmation-en-couleurs.html
    note: Une confirmation à nos couleurs, pour ne plus oublier de parler des ongles courts.
    body: |
      <div style="max-width: 30rem; margin: auto; padding: 1.5rem; font-family: Georgia, serif; background: #faf5ee">
        <h1 style="color: #a4492a">Votre place est réservée</h1>
        <p>Bonjour {{ person.name }},</p>
        <p>Nous vous attendons le <strong>{{ date }} à {{ time }}</strong>.</p>
        <p>Venez avec les ongles courts et des vêtements qui ne craignent rien. Nous prêtons le tablier.</p>
        <p>À bientôt à l’atelier,<br>Maëlle</p>
      </div>
deletion: J’ai saisi ce paiement deux fois. Il n’apparaît qu’une fois sur le relevé.
